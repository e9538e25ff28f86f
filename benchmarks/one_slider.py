"""The peer for page timings: the least that a Streamlit page can be."""

import streamlit as st

value = st.slider("Step", 0, 10)
st.html(f'<h1 class="fv-finding">{value}</h1>')
