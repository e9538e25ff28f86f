"""What runs outside any page: launch and stop, cookies, downloads, and all use of Streamlit's insides."""
