import streamlit as st

from fairviz.data.files import formats
from fairviz.ui import datasets, layout
from fairviz.ui.loading import labelled_form, overview, status
from fairviz.ui.loading.slots import slot

TABLE = "A row for each person or item, with its label and attributes. CSV, Parquet, Excel or JSON Lines."
VECTORS = "Embeddings that are not in the table: .npy, .npz, safetensors, Projector TSV, GloVe or word2vec."
QUESTION = "Which embeddings, label and protected attributes?"
INVITATION = "This is an example. To use your own data, upload a table in the sidebar."

inputs = datasets.choose("labelled")
data = datasets.in_use(inputs)
with st.sidebar:
    slot(inputs, "table", "Table", TABLE, formats.TABLES)
    slot(inputs, "vectors", "Vectors (optional)", VECTORS, formats.ALL)
    layout.note("Embeddings may be columns of the table, or a file of their own.")

with st.container():
    if data is None:
        layout.headline(QUESTION, *datasets.why_absent(inputs))
    else:
        layout.headline(QUESTION, data.about, "" if inputs.name else INVITATION)
        overview.labelled_figures(data)
        if data.X is None:
            overview.onward(audit="Audit these predictions")
        else:
            overview.onward(
                audit="See whom a model fails", inlp="Step through INLP", compare="Compare the fixes"
            )
status.show(inputs, labelled_form.form)
if data is not None:
    overview.details(data, overview.groups)
