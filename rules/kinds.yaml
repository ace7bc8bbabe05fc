# What kind of thing each label is. Add yours with `groups:` in a file of your own.
# A label that is in no group counts as something that can move, so new classes need no set-up.
version: 1
groups:
  grazer: [antelope, camel, cow, elephant, giraffe, horse, pig, sheep, zebra]
  prowler: [bear, dog, fox, leopard, lion]
  lounger: [cat, red panda, tiger]
  sitter: [hamster, kangaroo, monkey, panda, rabbit, squirrel]
  crawler: [crab, crocodile, lizard, snake, turtle]
  swimmer: [fish, stingray, whale]
  fowl: [bird, chicken, duck, penguin]
  animal: [grazer, prowler, lounger, sitter, crawler, swimmer, fowl]
  creature: [person, animal]
  playful: [prowler, lounger, sitter]

  two wheeler: [bicycle, motorcycle, scooter]
  board: [skateboard, skis, snowboard, surfboard]
  cabin: [airplane, boat, bus, car, train, truck]
  vehicle: [two wheeler, board, cabin]
  mount: [two wheeler, board, camel, elephant, horse]

  seat: [baby seat, baby walker, bed, bench, chair, couch, stool, toilet]
  appliance: [microwave, oven, refrigerator]
  fixture: [seat, appliance, clock, electric fan, faucet, fire hydrant, parking meter, piano,
            potted plant, sink, stop sign, table, toaster, traffic light, tv, vase]

  plaything: [ball, frisbee, kite, teddy bear, toy]
  bag: [backpack, handbag, suitcase]
  food: [apple, banana, bread, broccoli, cake, carrot, donut, fruits, hot dog, orange, pizza,
         sandwich, vegetables]
  drink: [bottle, cup, wine glass]
  gadget: [camera, cell phone, keyboard, laptop, mouse, remote]
  instrument: [guitar, piano]
  belonging: [plaything, bag, food, drink, gadget, baseball glove, bat, book, bowl, dish, fork,
              guitar, hair drier, knife, racket, scissors, spoon, tie, toothbrush, umbrella]
