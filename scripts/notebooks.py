"""Runs the notebooks in place, so that a visitor sees their output."""

from base64 import b64decode, b64encode
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from PIL import Image

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


def smaller(encoded: str) -> str:
    """Return a PNG in 256 colours, which look the same in a plot and take far less room."""
    image = Image.open(BytesIO(b64decode(encoded))).convert("RGB")
    image.quantize(dither=Image.Dither.NONE).save(file := BytesIO(), "PNG", optimize=True)
    return b64encode(file.getvalue()).decode()


def publish(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    metadata = notebook.metadata.copy()
    with TemporaryDirectory() as folder:
        resources = {"metadata": {"path": folder}}
        NotebookClient(notebook, record_timing=False, resources=resources).execute()
    notebook.metadata = metadata  # the kernel adds this machine's version of Python
    for cell in notebook.cells:
        if cell.cell_type == "code":  # progress bars and notices differ from run to run
            cell.outputs = [one for one in cell.outputs if one.get("name") != "stderr"]
            for output in cell.outputs:
                if "image/png" in output.get("data", {}):
                    output.data["image/png"] = smaller(output.data["image/png"])
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for each in sorted(NOTEBOOKS.glob("*.ipynb")):
        publish(each)
        print(f"{each.name}: {each.stat().st_size // 1000} kB")
