# %% [markdown]
# # Centring data
#
# Run the next cell first. Then write each function in place of `raise NotImplementedError()`,
# and run the `check` cell below it.

# %%
import numpy as np
from selfcheck import check, hint, plot, progress, ready, review_run

# %% [markdown]
# ## Subtract the mean
#
# Rows are samples and columns are features. A feature is *centred* when its mean over the
# samples is 0. To centre it, subtract that mean from each of its values.


# %% step="centre"
def centre(X):
    """Centre each feature.

    X: (N, D), left unchanged.
    Returns an (N, D) array in which every column has mean 0.
    """
    ### BEGIN SOLUTION
    return X - X.mean(axis=0)
    ### END SOLUTION


# %% step="Q1"

# %%
progress()
