title: "Tell synonyms, antonyms and hypernyms apart"
description: >
  Tags German and English text, collects the patterns and discourse markers between words, trains
  models and scores them. With no variables set, it runs a demonstration on public text and on pairs
  drawn from WordNet.

vars:
  # One or more language codes, separated by commas.
  lang: "en,de"
  # Your own text (a file, a folder or a built index) and labelled pairs. {lang} is filled in.
  corpus: "default"
  pairs: "default"
  # The size of the default text and pairs.
  words: 2000000
  pairs_per_cell: 250
  fast: false
  # For `papers`: a table of each word's number of senses and semantic class, in place of WordNet.
  senses: "default"
  # For `resources`: a folder of further dictionaries to train the encoder on.
  dictionaries: "none"
  # For `resources`: a folder of indexes on which to refit the calibration of drafts.
  calibration: "none"
  # For `resources`: a folder, with `en` and `de` in it, of the texts to train the sentence reader on.
  sentences: "none"

directories: ["corpus", "training", "metrics", "packages"]

assets:
  - dest: "assets/cogalex-vi/en-train.tsv"
    url: "https://raw.githubusercontent.com/Text2TCS/Transrelation/7b14b12c0e6038b7945a096dd4e6f7f2c8637ae6/data/train/train_english_data.txt"
    checksum: "871c92845639562e46630afc2fe0052c"
    description: "CogALex-VI (Xiang et al. 2020), English training pairs"
    extra: true
  - dest: "assets/cogalex-vi/en-dev.tsv"
    url: "https://raw.githubusercontent.com/Text2TCS/Transrelation/7b14b12c0e6038b7945a096dd4e6f7f2c8637ae6/data/valid/validgold_english_data.txt"
    checksum: "36ec746b9af3d5fd9d62177fbfcef75c"
    description: "CogALex-VI, English development pairs"
    extra: true
  - dest: "assets/cogalex-vi/de-train.tsv"
    url: "https://raw.githubusercontent.com/Text2TCS/Transrelation/7b14b12c0e6038b7945a096dd4e6f7f2c8637ae6/data/train/train_german_data.txt"
    checksum: "7fc18c1cd1c8fa2fde63850fdcf3d21c"
    description: "CogALex-VI, German training pairs"
    extra: true
  - dest: "assets/cogalex-vi/de-dev.tsv"
    url: "https://raw.githubusercontent.com/Text2TCS/Transrelation/7b14b12c0e6038b7945a096dd4e6f7f2c8637ae6/data/valid/validgold_german_data.txt"
    checksum: "cda640c44e8b268320a70b99c91d2155"
    description: "CogALex-VI, German development pairs"
    extra: true

workflows:
  all: [install, fetch, index, prepare, train, evaluate, draft, show]
  papers: [install, fetch, fetch-wordnet, index, prepare, experiment]
  resources: [install, fetch, fetch-wordnet, fetch-vectors, index, build-resources]

commands:
  - name: install
    help: "Install whatever the project extra needs and is missing"
    script: ["python -m scripts.install"]

  # It has no outputs, so that it always runs. What it records decides what else has to.
  - name: fetch
    help: "Download the pipelines and data that are needed, and record the inputs"
    script:
      - >-
        python -m scripts.fetch "${vars.lang}" "${vars.corpus}" "${vars.pairs}" ${vars.words}
        ${vars.pairs_per_cell} ${vars.fast}

  - name: fetch-wordnet
    help: "Download WordNet, which gives the papers' experiments their senses and unrelated pairs"
    script: ["python -m scripts.downloads nltk_data"]

  - name: fetch-vectors
    help: "Download the lg pipelines, whose vectors the shipped ones are made from"
    script: ["python -m scripts.downloads en_core_web_lg de_core_news_lg"]

  - name: index
    help: "Tag and index the text"
    script: ["python -m scripts.index"]
    deps: ["corpus/inputs.json"]
    outputs: ["corpus/indexes.json"]

  - name: prepare
    help: "Draw or read the labelled pairs, and split them"
    script: ["python -m scripts.prepare"]
    deps: ["corpus/inputs.json", "corpus/indexes.json"]
    outputs: ["corpus/pairs"]

  - name: train
    help: "Train the default model on all pairs, as training/LANG"
    script: ["python -m scripts.train"]
    deps: ["corpus/indexes.json", "corpus/pairs", "configs/default.cfg"]
    outputs: ["training"]

  - name: evaluate
    help: "Score the papers' models, a cosine baseline and the model without a lexicon"
    script: ["python -m scripts.evaluate"]
    deps: ["corpus/indexes.json", "corpus/pairs", "configs"]
    outputs: ["metrics/results.json", "metrics/results.txt", "metrics/report.html"]

  - name: draft
    help: "Draft a thesaurus of each corpus, as drafts/LANG.tsv and a page to browse"
    script: ["python -m scripts.draft"]
    deps: ["corpus/indexes.json"]
    outputs: ["drafts"]

  - name: show
    help: "Print the results"
    script: ["python -m scripts.show metrics/results.txt"]
    deps: ["metrics/results.txt"]

  - name: experiment
    help: "Repeat the experiments of both papers"
    script: ['python -m scripts.papers "${vars.senses}"']
    deps: ["corpus/indexes.json", "corpus/pairs", "assets/model_labelled"]

  - name: package
    help: "Build an installable package of each trained pipeline, without its corpus"
    script: ["python -m scripts.package"]
    deps: ["corpus/inputs.json", "training"]
    outputs: ["packages"]

  - name: build-resources
    help: "Rebuild the language packs that ship in the wheel"
    script:
      - >-
        python -m scripts.resources --dictionaries "${vars.dictionaries}"
        --drafts "${vars.calibration}" --sentences "${vars.sentences}"
    deps: ["corpus/indexes.json", "assets/model_labelled"]
    outputs: ["spacy_paradigm/data"]
