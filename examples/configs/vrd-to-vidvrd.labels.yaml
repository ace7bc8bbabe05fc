# The 15 classes that VRD and VidVRD share, with the labels that mean them in either.
airplane: [plane]
ball:
bear:
bicycle: [bike]
bus:
car:
cat: [domestic cat]
dog:
elephant:
horse:
motorcycle:
person:
skateboard:
sofa:
train:
