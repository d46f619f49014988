"""The verb `train`: a value network trained by self-play."""
