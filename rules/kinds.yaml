# What kind of thing each label is. Add yours with `groups:` in a file of your own.
# With pixels, each track is checked against these labels, and a label that is in no group gets
# the kind of whatever it looks like. Without, it counts as something that can move.
version: 1
groups:
  grazer: [alpaca, antelope, bison, buffalo, camel, cow, deer, donkey, elephant, giraffe, goat,
           hippopotamus, horse, llama, moose, pig, rhinoceros, sheep, zebra]
  prowler: [badger, bear, cheetah, dog, fox, hyena, leopard, lion, wolf]
  lounger: [cat, lynx, red panda, tiger]
  sitter: [chimpanzee, ferret, gorilla, guinea pig, hamster, hedgehog, kangaroo, koala, lemur,
           loris, meerkat, monkey, otter, panda, rabbit, raccoon, rat, sloth, squirrel]
  crawler: [ant, beetle, caterpillar, crab, crocodile, frog, lizard, lobster, snail, snake, spider, turtle]
  swimmer: [dolphin, fish, jellyfish, octopus, seal, shark, stingray, whale]
  bird: [chicken, crow, duck, eagle, flamingo, goose, gull, heron, ostrich, owl, parrot, peacock,
         penguin, pigeon, swan, turkey]
  fowl: [bird]
  animal: [grazer, prowler, lounger, sitter, crawler, swimmer, fowl, bee, butterfly]
  creature: [person, animal]
  playful: [prowler, lounger, sitter]

  two wheeler: [bicycle, motorcycle, scooter, segway]
  board: [skateboard, skis, snowboard, surfboard]
  truck: [ambulance, fire engine, van]
  boat: [canoe]
  train: [tram]
  machine: [bulldozer, combine harvester, excavator, forklift, tractor]
  cabin: [airplane, boat, bus, car, train, truck, golf cart, helicopter, machine]
  cart: [shopping cart, stroller, trailer, wheelbarrow, wheelchair]
  vehicle: [two wheeler, board, cabin, cart, drone, hot air balloon, jet ski, quad bike, sled,
            snowmobile, unicycle]
  mount: [two wheeler, board, camel, donkey, elephant, horse, jet ski, quad bike, sled, snowmobile, unicycle]

  seat: [baby seat, baby walker, bed, bench, chair, couch, stool, toilet]
  appliance: [dishwasher, microwave, oven, refrigerator, stove, vending machine, washing machine]
  # A detector often takes these for people.
  figure: [bollard, fire hydrant, lamp post, mannequin, statue, traffic cone, tripod]
  fixture: [seat, appliance, figure, advertisement, aquarium, barrel, bathtub, bin, bush, cabinet,
            cage, clock, curtain, door, drums, electric fan, faucet, fence, ladder, lamp, mirror,
            painting, pallet, parking meter, piano, pillow, post box, potted plant, road sign, rock,
            shelf, sink, speaker, stop sign, table, tent, toaster, traffic light, trampoline,
            treadmill, tree, tv, tyre, vase, whiteboard, window]
  part: [arm, face, foot, hand, head, leg]

  plaything: [ball, balloon, doll, frisbee, kite, teddy bear, toy]
  bag: [backpack, handbag, shopping bag, suitcase]
  fruit: [apple, banana, fruits, grapes, lemon, orange, pineapple, strawberry, watermelon]
  vegetables: [broccoli, cabbage, carrot, cucumber, garlic, mushroom, onion, pepper, potato, pumpkin, tomato]
  food: [fruit, vegetables, bread, burger, cake, cheese, cookie, donut, dough, egg, hot dog,
         ice cream, meat, noodles, pancake, pizza, rice, salad, sandwich, sushi]
  drink: [bottle, can, cup, wine glass]
  kitchenware: [blender, bowl, chopping board, chopsticks, dish, fork, jar, jug, kettle, knife, pan,
                pot, rolling pin, spatula, spoon, whisk]
  gadget: [camera, cell phone, game controller, headphones, keyboard, laptop, microphone, mouse, remote, tablet]
  portable instrument: [accordion, cello, clarinet, flute, guitar, harmonica, saxophone, trombone,
                        trumpet, ukulele, violin]
  instrument: [portable instrument, drums, piano]
  tool: [axe, broom, brush, comb, drill, hair drier, hammer, iron, mop, pen, razor, saw, scissors,
         screwdriver, shovel, toothbrush, wrench]
  gear: [barbell, baseball glove, bat, dumbbell, fishing rod, golf club, gun, hockey stick, paddle, racket, sword]
  clothing: [cap, glasses, glove, hat, helmet, shoe, tie, watch]
  belonging: [plaything, bag, food, drink, kitchenware, gadget, portable instrument, tool, gear,
              clothing, basket, book, box, bucket, candle, flag, flowers, paper, stick, towel, umbrella]
