import streamlit as st

from fairviz.data import formats
from fairviz.ui import layout, session
from fairviz.ui.loading import draft, labelled_form, overview
from fairviz.ui.loading.slots import slot

TABLE = "A row for each person or item, with its label and attributes. CSV, Parquet, Excel or JSON Lines."
VECTORS = "Embeddings that are not in the table: .npy, .npz, safetensors, Projector TSV, GloVe or word2vec."
INVITATION = "This is an example. To use your own data, upload a table in the sidebar."

session.picker("labelled")
data = session.labelled()
mine = draft.current("labelled")
with st.sidebar:
    slot(mine, "table", "Table", TABLE, formats.TABLES)
    slot(mine, "vectors", "Vectors (optional)", VECTORS, formats.ALL)
    layout.note("Embeddings may be columns of the table, or a file of their own.")

invite = data.example and "table" not in mine.files
layout.headline("Which embeddings, label and protected attributes?", data.about, INVITATION if invite else "")
overview.labelled_figures(data)
if data.X is None:
    overview.onward(audit="Audit these predictions")
else:
    overview.onward(audit="See whom a model fails", inlp="Step through INLP", compare="Compare the fixes")
draft.advance(mine, labelled_form.form)
overview.details(data, overview.groups)
