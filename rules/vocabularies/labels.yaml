# The label that the shipped rules use, then what datasets and detectors call the same thing.
person: adult baby child pedestrian people man woman boy girl
airplane: aeroplane aircraft plane
ball: sports_ball ball/sports_ball
bat: baseball_bat
bear: polar_bear
bicycle: bike bicycle_with_rider
boat: watercraft ship
bus: bus/truck
cat: domestic_cat
cell phone: cellphone phone
couch: sofa
cow: cattle cattle/cow
hamster: hamster/rat
motorcycle: motorbike
panda: giant_panda
potted plant: pottedplant
racket: tennis_racket
sheep: sheep/goat
skis: ski
suitcase: luggage
table: dining_table diningtable
tv: tvmonitor screen/monitor monitor television
