# What people do, as a still picture shows it. docs/pixels.md explains the form.
#
#   ride (horse): riding a horse    The brackets name what it is done to. If that has a track, it is
#                                   the relation's object. If not, the predicate is "ride horse".
#   cook: {looks: ..., ...}         A family. Where no member is sure, the family's name is said.
#   brief: true                     In a family: its members last a moment.
#   unless: [embraced]              Facts about the pair that rule the action out.
#   nothing: [...]                  Pictures in which nothing worth saying happens.
version: 1
actions:
  person:
    nothing:
      - standing
      - walking
      - walking down a street
      - walking away, seen from behind
      - standing still with arms down
      - posing for a photo
      - looking at something
      - a portrait of a person
      - a close-up of a face
      - a blurry photo of a person
      - a pedestrian on a surveillance camera
      - two people standing near each other
      - two people walking
      - a crowd of people
      - people in a shopping mall
      - a title screen with text
      - an empty room
      - spectators watching
      - a referee watching
      - a small distant figure
      - the back of a person's head
      - the legs of a person
      - a dark silhouette of a person
      - standing indoors
      - standing outdoors
      - a scene from a film
      - a linesman at the side of a court
      - an audience in their seats
    sit: [sitting on a chair, sitting on the ground, sitting on a couch]
    lie down: lying on the floor
    sleep: [sleeping in bed, sleeping]
    kneel: kneeling
    crawl: [crawling on all fours, a baby crawling]
    run: [running, jogging, sprinting on a track]
    march: [marching in a parade, a marching band]
    protest: a crowd of protesters with banners
    queue: people waiting in a queue
    cross (street): crossing a street at a pedestrian crossing
    wake up: waking up in bed
    hike: hiking with a backpack on a mountain trail
    climb:
      climb (rock): [climbing a rock face, climbing an indoor climbing wall]
      climb (tree): climbing a tree
      climb (ladder): climbing a ladder
      climb (stairs): walking up stairs
      climb (rope): climbing a rope
      climb (fence): climbing over a fence
      climb (ice): ice climbing
    abseil: abseiling down a cliff on a rope
    balance: [walking on a slackline, walking a tightrope]
    do parkour: doing parkour
    jump:
      looks: jumping in the air
      jump on (bed): jumping on a bed
      jump on (trampoline): bouncing on a trampoline
      jump rope: skipping with a jump rope
      jump over (hurdle): jumping over hurdles
      jump over (bar): doing the high jump
      jump into (sand): [doing the long jump, doing the triple jump]
      jump into (water): [jumping into water, jumping into a pool]
      jump on (pogo stick): hopping on a pogo stick
      do bungee jump: bungee jumping
    vault: [pole vaulting, vaulting in gymnastics]
    dive: [diving into a pool, diving from a springboard, diving off a cliff, scuba diving]
    snorkel: snorkelling
    swim: [swimming in a pool, swimming in the sea, swimming underwater, swimming in a race]
    skydive: skydiving
    paraglide: paragliding
    parasail: parasailing behind a boat
    ride (zip line): sliding down a zip line
    swing: swinging on a swing
    slide: [going down a slide, going down a water slide]
    play in (water): splashing in a paddling pool
    play in (snow): having a snowball fight
    play hopscotch: playing hopscotch
    play on (playground): hanging from monkey bars

    talk:
      looks: [talking to the camera, talking in a vlog, talking on a talk show, talking in a tv studio, speaking,
              being interviewed, explaining something]
      talk about (news): a news presenter talking
      give interview: being interviewed with a microphone
      answer questions: [answering questions from reporters, speaking at a press conference]
      testify: testifying in a courtroom
      teach: [teaching a class, giving a lecture]
      present (weather): presenting a weather forecast
      argue with (each other): two people arguing
      talk on (phone): talking on a phone
      talk with (each other): two people talking to each other
      give speech: [giving a speech at a podium, giving a presentation with slides]
    sing: [singing into a microphone, singing on a stage, singing in a talent show, singing in a studio, a choir singing]
    beatbox: beatboxing
    tell jokes: doing stand-up comedy
    receive (award): receiving an award on a stage
    laugh: laughing
    smile: smiling broadly
    sneeze: sneezing
    whistle: whistling
    stick out tongue: sticking their tongue out
    sign: using sign language
    cry: crying
    shout: shouting angrily
    yawn: yawning
    blow nose: blowing their nose with a tissue
    wave: waving a hand in greeting
    clap: clapping their hands
    salute: saluting
    bow: taking a bow
    meditate: meditating
    pull faces: pulling a funny face
    pray: praying
    cheer:
      looks: [cheering with raised arms, a crowd cheering]
      celebrate: [celebrating a victory, celebrating a goal]
      pump fist: pumping a fist in the air
    smoke: [smoking a cigarette, smoking a hookah]
    read:
      read (book): reading a book
      read (newspaper): reading a newspaper
    write: [writing with a pen on paper, writing on a whiteboard]
    draw: [drawing a picture with a pencil, drawing a cartoon with a marker]
    paint:
      paint (picture): painting a picture with a brush
      paint (wall): painting a wall with a roller
      paint nails: painting fingernails
    spray (graffiti): spraying graffiti on a wall
    type on (keyboard): typing on a keyboard
    use (laptop): working on a laptop
    use (computer): sitting at a computer
    use (remote): using a remote control
    listen to music: listening to music on headphones
    use (phone):
      looks: looking at a smartphone
      text: texting on a phone
    use (tablet): using a tablet computer
    use (cash machine): using a cash machine
    take photo: [taking a photo with a camera, taking a selfie]
    watch (tv): watching television

    interact with (each other):
      brief: true
      unless: &touch [in passing, round a hug, round a handshake, round a push]
      looks: [pushing another person, shoving another person with both hands]  # touch.yaml tells a push.
      shake hands with (each other): {looks: [two people shaking hands, a handshake], unless: [in passing, round a hug, round a push]}
      hug (each other): {looks: [two people hugging, two people embracing], unless: [in passing, round a push]}
      kiss (each other): {looks: two people kissing, unless: [in passing, round a handshake, round a push]}
      give high five to (each other): {looks: two people giving a high five, unless: *touch}
      point at (person): {looks: [pointing a finger at another person, pointing with an outstretched arm], unless: *touch}
      punch (person): {looks: [punching another person, throwing a punch at another person], unless: *touch}
      kick (person): {looks: [kicking another person, raising a leg to kick another person], unless: *touch}
    hold hands with (each other): two people holding hands
    carry (person): [carrying another person on their back, carrying another person in their arms]
    hold (baby): holding a baby
    tickle (person): tickling a child
    marry (each other): a bride and groom at a wedding
    feed (baby): feeding a baby
    massage (person): [giving a back massage, giving a foot massage, giving a leg massage, giving a head massage]
    fight with (each other): {looks: [two people fighting, a fight scene in an action film], unless: *touch}
    examine (person): a doctor examining a patient
    wrestle with (each other): {looks: [two people wrestling, two people doing judo], unless: round a handshake}
    box with (each other): {looks: two people boxing in a ring, unless: *touch}
    fence with (each other): {looks: [two people fencing, two people sword fighting], unless: *touch}
    arm wrestle with (each other): two people arm wrestling

    dance:
      looks: [dancing, dancing on a stage, dancing in a room, dancing in a music video, a group of people dancing,
              belly dancing, tap dancing, line dancing, dancing a folk dance]
      breakdance: breakdancing
      dance ballet: dancing ballet
      dance zumba: dancing zumba
      cheerlead: cheerleading
      dance with (each other): [a couple dancing together, a couple dancing tango, a couple dancing salsa]
    play music:
      looks: a band playing music
      play (guitar): [playing a guitar, playing an electric guitar, playing a bass guitar]
      play (ukulele): playing a ukulele
      play (piano): [playing a piano, playing a musical keyboard]
      play (drums): playing the drums
      play (violin): playing a violin
      play (cello): playing a cello
      play (flute): playing a flute
      play (clarinet): playing a clarinet
      play (saxophone): playing a saxophone
      play (trumpet): playing a trumpet
      play (trombone): playing a trombone
      play (harmonica): playing a harmonica
      play (accordion): playing an accordion
      play (harp): playing a harp
      play (xylophone): playing a xylophone
      play (bagpipes): playing the bagpipes
      play (banjo): playing a banjo
      play (organ): playing a church organ
      play (recorder): playing a recorder
      play (didgeridoo): playing a didgeridoo
      play (tuba): playing a tuba
      play (sitar): playing a sitar
      play (cymbals): playing the cymbals
      play (records): a dj mixing records
    conduct orchestra: conducting an orchestra
    play game:
      play chess: playing chess
      play cards: [playing cards, playing poker, shuffling cards]
      play dominoes: playing dominoes
      play table football: playing table football
      play board game: playing a board game
      play video game: playing a video game with a controller
      play billiards: playing pool on a billiard table
      play darts: throwing darts
    play with (toy): [a child playing with toys, playing with a toy car, playing with a doll, playing with building blocks]
    do magic trick: performing a magic trick
    model (clothes): walking on a fashion runway
    solve (puzzle): [solving a rubiks cube, doing a jigsaw puzzle]

    play ball:
      play football: [playing soccer, a soccer match]
      play american football: playing american football
      play rugby: playing rugby
      play basketball: playing basketball
      play volleyball: playing volleyball
      play tennis: playing tennis
      play table tennis: playing table tennis
      play badminton: playing badminton
      play squash: playing squash
      play baseball: [playing baseball, swinging a baseball bat]
      play cricket: playing cricket
      play golf: [playing golf, swinging a golf club]
      play hockey: [playing ice hockey, playing field hockey]
      kick (ball): kicking a ball
      dribble (ball): dribbling a basketball
      throw (ball): throwing a ball
      catch (ball): catching a ball
      shoot (basketball): [shooting a basketball at the hoop, dunking a basketball]
      hit (ball): hitting a baseball with a bat
      play handball: playing handball
      play water polo: playing water polo
      play lacrosse: playing lacrosse
      play softball: playing softball
    juggle (ball): [juggling balls, juggling a soccer ball]
    bowl: bowling in a bowling alley
    throw (frisbee): throwing a frisbee
    throw (javelin): throwing a javelin
    throw (discus): throwing a discus
    throw (hammer): doing the hammer throw
    put (shot): doing the shot put
    throw (axe): throwing an axe
    spin (fire): spinning fire poi
    play paintball: playing paintball
    shoot:
      shoot (gun): [shooting a pistol, shooting a rifle, firing a gun at a shooting range]
      shoot (bow): shooting a bow and arrow
    exercise:
      looks: [exercising, doing aerobics, working out in a gym]
      lift (weights):
        looks: [lifting a barbell, lifting a barbell overhead, lifting dumbbells, swinging a kettlebell]
        do bench press: doing a bench press
        deadlift: doing a deadlift
      do push ups: doing push ups
      do pull ups: doing pull ups
      do sit ups: doing sit ups
      squat: doing squats
      lunge: doing lunges
      stretch: [stretching their arms, stretching their legs]
      do aerobics: doing step aerobics
      do yoga: doing yoga
      run on (treadmill): running on a treadmill
      roll (exercise ball): exercising with an exercise ball
      punch (punching bag): hitting a punching bag
      spin (hula hoop): hula hooping
    do gymnastics:
      looks: [doing gymnastics, a gymnast on a balance beam]
      do handstand: doing a handstand
      cartwheel: doing a cartwheel
      somersault: [doing a somersault, doing a backflip]
      bend back: bending over backwards into a bridge
    practise martial arts:
      looks: [practising karate, practising kung fu with a staff]
      practise kicks: [doing a high kick, doing a side kick]
      do tai chi: doing tai chi
      do capoeira: doing capoeira
    ride:
      ride (bicycle): [riding a bicycle, riding a mountain bike, doing tricks on a bmx bike]
      ride (motorcycle): [riding a motorcycle, riding a dirt bike]
      ride (scooter): riding a scooter
      ride (segway): [riding a segway, riding a hoverboard]
      ride (donkey): riding a donkey
      ride (go kart): driving a go kart
      ride (horse): riding a horse
      ride (camel): riding a camel
      ride (elephant): riding an elephant
      ride (bull): [riding a bull, riding a mechanical bull]
      ride (skateboard): skateboarding
      ride (unicycle): riding a unicycle
      ride (quad bike): riding a quad bike
      ride (jet ski): riding a jet ski
      ride (snowmobile): riding a snowmobile
      ride (sled): [sledding down a snowy hill, racing a bobsled]
      ride (bus): sitting inside a bus
      ride (wheelchair): sitting in a wheelchair
      ride (roller coaster): riding a roller coaster
      ride (escalator): riding an escalator
    skate: [ice skating, roller skating]
    ski: [skiing, ski jumping, cross-country skiing, water skiing]
    snowboard: snowboarding
    surf: [surfing a wave, windsurfing, kitesurfing]
    row (boat): rowing a boat
    paddle (canoe): [paddling a canoe, kayaking]
    raft: white water rafting
    sail (boat): sailing a boat
    drive (car): [driving a car, hands on a steering wheel]
    drive (tractor): driving a tractor
    get into (car): getting into a car
    fish: [fishing with a rod, fishing through a hole in the ice, holding up a caught fish]
    fly (kite): flying a kite

    eat: [eating, eating food with a fork, eating a burger, eating noodles, eating ice cream, eating fruit, eating cake,
          eating pizza, eating a snack, tasting food from a spoon, a child eating, eating at a restaurant table]
    drink: [drinking from a glass, drinking from a bottle, drinking from a cup, drinking beer]
    cook:
      looks: [cooking in a kitchen, preparing food, cooking in a cookery show]
      cut:
        looks: [cutting food with a knife, slicing food on a chopping board]
        cut (vegetables): [chopping vegetables, slicing a tomato, slicing a potato, slicing a cucumber, chopping herbs]
        cut (onion): chopping an onion
        cut (fruit): [cutting fruit, cutting a watermelon, cutting a pineapple]
        cut (meat): [cutting meat, slicing raw chicken]
        cut (fish): filleting a fish
        cut (bread): slicing bread
        cut (cake): cutting a cake
      peel: [peeling a potato, peeling fruit, peeling an egg, peeling prawns]
      add ingredients: [adding ingredients to a pan, adding ingredients to a bowl]
      blend: blending food in a blender
      squeeze (fruit): squeezing a lemon
      coat (meat): coating meat in flour
      make (salad): tossing a salad
      make (dumplings): folding dumplings
      grate (cheese): grating cheese
      fry: [frying food in a pan, frying eggs, frying meat, frying onions in a wok, flipping pancakes]
      boil: boiling food in a pot
      stir: [stirring food in a pot, stirring food in a pan]
      mix: [mixing ingredients in a bowl, mixing batter]
      whisk (eggs): whisking eggs
      mash: mashing potatoes
      rinse (food): rinsing vegetables in a sink
      spread: spreading sauce with a spoon
      grill: [grilling meat on a barbecue, roasting food over a campfire]
      bake: [putting a tray in the oven, baking cookies]
      knead (dough): kneading dough
      roll (dough): rolling out dough
      crack (egg): cracking an egg
      season: [sprinkling seasoning on food, rubbing spices into meat]
      make (sandwich): [making a sandwich, spreading butter on bread]
      make (pizza): making a pizza
      make (sushi): making sushi
      decorate (cake): decorating a cake
    pour: [pouring a drink into a glass, pouring liquid into a bowl, pouring oil into a pan]
    make (coffee): making coffee
    make (tea): making tea
    serve (food): a waiter serving food
    make (cocktail): a bartender mixing a cocktail
    set (table): setting a table
    open (bottle): opening a bottle
    blow out (candles): blowing out candles on a cake
    blow up (balloon): blowing up a balloon
    blow bubbles: blowing soap bubbles

    wash:
      wash hands: washing their hands
      wash face: washing their face
      wash hair: washing hair
      wash feet: washing feet
      wash (dishes): washing dishes
      wash (car): washing a car
      wash (clothes): doing laundry
      wash (animal): bathing a dog
    bathe: [taking a bath, taking a shower]
    brush teeth: brushing their teeth
    brush hair: [brushing their hair, combing hair]
    style hair:
      looks: [styling hair, curling hair, dyeing hair]
      braid hair: braiding hair
      dry hair: drying hair with a hair dryer
    cut hair: getting a haircut
    shave: [shaving their beard, trimming a beard, shaving their legs, shaving a head]
    cut nails: clipping nails
    wax: [waxing legs, waxing eyebrows]
    apply makeup: [applying makeup, applying lipstick, applying eye shadow, filling in eyebrows]
    apply cream: applying face cream
    tattoo: getting a tattoo
    put on (clothes): putting on a jacket
    tie (shoe): tying shoelaces
    tie (tie): tying a necktie
    tie (knot): tying a knot in a rope
    change (nappy): changing a nappy
    bandage: bandaging a wound
    give injection: giving an injection
    perform surgery: a surgeon operating
    examine teeth: a dentist examining teeth
    clean:
      looks: cleaning
      sweep: sweeping with a broom
      mop: mopping the floor
      clean (window): cleaning a window
      clean (gutter): cleaning a gutter
      blow (leaves): using a leaf blower
      vacuum: vacuuming the floor
      wipe: wiping a table with a cloth
      polish (shoe): polishing shoes
      clean (toilet): cleaning a toilet
      clean (pool): cleaning a swimming pool
      collect (rubbish): collecting rubbish bins
    iron (clothes): ironing clothes
    fold (clothes): [folding clothes, folding a napkin]
    hang (clothes): hanging out the washing
    fold (paper): [folding paper into origami, folding a paper aeroplane]
    tear (paper): tearing paper
    cut (paper): cutting paper with scissors
    make (bed): making a bed
    sew: [sewing with a needle, using a sewing machine]
    knit: [knitting, crocheting]
    weave: weaving a basket
    make (jewellery): making jewellery from beads
    make (crafts): gluing a paper craft
    blow (glass): blowing glass
    decorate (christmas tree): decorating a christmas tree
    make pottery: shaping clay on a pottery wheel
    wrap (present): wrapping a present
    open (box): [opening a box, unboxing a product]
    open (present): unwrapping a present
    pack (suitcase): packing a suitcase
    open (door): opening a door
    open (refrigerator): opening a fridge
    shop: [shopping in a supermarket, choosing goods from a shelf]
    pay: paying at a till
    count (money): counting money
    show (product): [holding up a product to the camera, a hand showing a gadget]
    carry (box): carrying a box
    carry (bag): [carrying shopping bags, carrying a bag]
    move (furniture): moving furniture
    pull (suitcase): pulling a suitcase
    push (cart): [pushing a shopping cart, pushing a wheelbarrow]
    push (stroller): pushing a stroller
    push (wheelchair): pushing a wheelchair
    push (car): pushing a car
    hold (umbrella): holding an umbrella
    hold (sign): holding up a protest sign
    wave (flag): waving a flag
    pull (rope): pulling a rope in a tug of war

    work:
      hammer: hammering a nail
      saw (wood): [sawing wood, using a chainsaw]
      chop (wood): chopping wood with an axe
      sand (wood): sanding wood
      carve: [carving wood, carving a pumpkin]
      drill: using a power drill
      screw: using a screwdriver
      forge (metal): a blacksmith forging metal
      solder: soldering a circuit board
      spray: spraying with a spray gun
      build (shed): building a wooden shed
      weld: welding
      grind: using an angle grinder
      sharpen (knife): sharpening a knife
      lay (bricks): laying bricks
      lay (tiles): laying tiles
      plaster (wall): plastering a wall
      bend (metal): bending metal
      repair (car): [repairing a car engine, changing the oil of a car]
      change (tyre): changing a tyre
      repair (bicycle): repairing a bicycle
      repair (device): repairing electronics
      assemble (computer): assembling a computer
      assemble (furniture): assembling furniture
      operate (machine): operating a factory machine
      load (truck): loading a truck
      do experiment: pouring chemicals into a test tube
      work in (laboratory): working in a laboratory
      work at (desk): working at an office desk
    refuel (car): pumping petrol
    dig: digging with a spade
    shovel (snow): shovelling snow
    rake (leaves): raking leaves
    mow (lawn): mowing the lawn
    water (plants): watering plants
    plant: [planting a seedling, gardening]
    trim (hedge): trimming a hedge
    trim (tree): pruning a tree
    pick (fruit): [picking fruit, harvesting crops]
    arrange (flowers): arranging flowers
    light (fire): lighting a campfire
    put out (fire): a firefighter putting out a fire
    build (snowman): building a snowman
    build (sandcastle): building a sandcastle
    pitch (tent): pitching a tent

    walk (dog): walking a dog on a lead
    pet (animal): [petting a dog, stroking a cat, stroking a horse]
    feed (animal): [feeding an animal, feeding birds, feeding fish]
    hold (animal): [holding a small animal, holding a cat, holding a snake]
    play with (animal): [playing with a dog, playing with a cat]
    groom (animal): [grooming a dog, brushing a horse]
    lead (animal): leading a horse
    milk (cow): milking a cow
    shear (sheep): shearing a sheep
    train (dog): training a dog
    keep (bees): a beekeeper at a hive
    catch (fish): pulling in a fishing net
