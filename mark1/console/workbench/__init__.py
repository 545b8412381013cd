"""The view in which the models of `mark1.lineage` learn points on a plane."""
