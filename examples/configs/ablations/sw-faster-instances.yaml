# STMP's instance discriminator, without propagation.
base: sw-faster
base_options: {instance_level: true}
