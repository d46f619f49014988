"""The public functions, one for each verb. They join the layers together."""
