"""Print a file, which weasel has no shell to do."""

import sys
from pathlib import Path

if __name__ == "__main__":
    print(Path(sys.argv[1]).read_text("utf-8"))
