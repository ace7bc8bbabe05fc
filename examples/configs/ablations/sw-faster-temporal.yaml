# Spatial and temporal propagation (STMP). The threshold sweep varies these two from 0.1 to 0.9.
base: sw-faster
propagate: both
base_options: {spatial_iou: 0.1, temporal_iou: 0.5}
