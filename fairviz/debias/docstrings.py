"""The parameters and attributes that the estimators and `audit_predictions` share, for `help()`."""

from fairviz.docstrings import filled_from

documented = filled_from("""
X : array-like of shape (n_rows, n_features)
    The features, such as embeddings.
y : array-like of shape (n_rows,)
    Each row's true class, out of two.
sensitive_features : DataFrame, Series, dict or array-like
    The protected attributes, a column each, with rows matched by position. A column that looks like a
    measurement or an ID is refused unless it is a Categorical.
groups : {"gerry", "inter", "indep"}, default="gerry"
    Which groups count. "indep" takes each attribute alone, "inter" all attributes at once, and "gerry"
    every combination of one or more attributes.
pos_label : optional
    The positive class. It must be given unless the classes are booleans, 0 and 1, or -1 and 1.
classes_, pos_label_ : ndarray, object
    The two classes in sorted order, and the positive one.
model_ : Model
    The fitted weights and thresholds.
mean_, eraser_ : ndarray, Eraser
    The mean of the training rows, and the linear map that `transform` applies around it.
n_features_in_, feature_names_in_ : int, ndarray
    The number of columns of `X`, and their names if they had any.
""")
