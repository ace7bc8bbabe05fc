# Without the instance level.
base: hierarchical
base_options: {instance_level: false}
