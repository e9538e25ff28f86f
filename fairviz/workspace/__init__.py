"""All that one visitor is working on, as plain objects, and the file that keeps it.

Every page reads and writes one `Workspace`. Nothing here knows Streamlit.
"""
