# The ten classes of YouTube-Objects, with the labels that mean them in VOC and COCO.
aeroplane: [airplane]
bird:
boat:
car:
cat:
cow:
dog:
horse:
motorbike: [motorcycle]
train:
