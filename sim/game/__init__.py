"""The rules of Onirim. This layer knows nothing of particular policies, files or pandas."""
