# Without the image level.
base: hierarchical
base_options: {image_level: false}
