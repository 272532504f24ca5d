from faultcast import estimators
from tests.support.contracts.classical import MINUS_ONE_IS_UNKNOWN

# Widths stay as they are, so that all tests share one compilation of each network.
QUICK = {
    "Autoencoder": lambda: estimators.Autoencoder(max_steps=5),
    "BYOL": lambda: estimators.BYOL(max_steps=5),
    "PretrainedClassifier": lambda: estimators.PretrainedClassifier(
        estimators.Autoencoder(max_steps=25)
    ),
    "SemiSupervisedAutoencoder": lambda: estimators.SemiSupervisedAutoencoder(max_steps=25),
    "SemiSupervisedGAN": lambda: estimators.SemiSupervisedGAN(max_steps=50),
    "SimCLR": lambda: estimators.SimCLR(max_steps=5),
}
EXCUSED = dict.fromkeys(
    ["PretrainedClassifier", "SemiSupervisedAutoencoder", "SemiSupervisedGAN"], MINUS_ONE_IS_UNKNOWN
)
