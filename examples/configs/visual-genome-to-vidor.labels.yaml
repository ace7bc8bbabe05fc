# Classes of VidOR, with the labels that mean them in Visual Genome. The paper does not list its 41.
adult: [person, man, woman, guy, lady]
aircraft: [airplane, plane, jet]
baby:
backpack:
ball/sports ball: [ball]
bat:
bear:
bench:
bicycle: [bike]
bird:
bottle:
bus/truck: [bus, truck]
cake:
camera:
car:
cat:
cattle/cow: [cow]
cellphone: [phone, cell phone]
chair:
child: [boy, girl, kid]
cup: [mug]
dish: [plate, bowl]
dog:
elephant:
faucet:
frisbee:
handbag: [purse]
horse:
laptop:
motorcycle:
racket: [tennis racket]
refrigerator: [fridge]
screen/monitor: [screen, monitor, television]
sheep/goat: [sheep, goat]
skateboard:
sofa: [couch]
suitcase: [luggage]
surfboard:
table: [desk]
train:
watercraft: [boat]
