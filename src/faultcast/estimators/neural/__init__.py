"""Networks that learn from unlabelled rows. Training needs JAX; scoring needs only numpy."""

EXPORTS = {
    "Autoencoder": ".encoders",
    "BYOL": ".encoders",
    "PretrainedClassifier": ".pretrained",
    "SemiSupervisedAutoencoder": ".semi_supervised",
    "SemiSupervisedGAN": ".semi_supervised",
    "SimCLR": ".encoders",
}
