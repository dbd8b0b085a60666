"""Train the pipeline that is left for use."""

from pathlib import Path

from spacy_paradigm.pipeline.output import check_output, save_pipeline
from spacy_paradigm.pipeline.pipelines import new_pipeline

from .inputs import TRAINING, read_inputs, run


def main() -> None:
    for inputs in read_inputs():
        output = TRAINING / inputs.lang
        check_output(output, Path(inputs.index))
        nlp, relations = new_pipeline(Path(inputs.index), inputs.lang, Path("configs/default.cfg"))
        relations.fit(inputs.split("all"))
        nlp.meta["sources"] = [*nlp.meta.get("sources", []), *inputs.sources]
        nlp.meta["demonstration"] = inputs.pairs is None
        save_pipeline(nlp, output)
        print(f"Saved {output}. It refers to the index {inputs.index}, and holds none of its text.")


if __name__ == "__main__":
    run(main)
