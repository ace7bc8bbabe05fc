# What animals and vehicles do, and what a scene shows. actions-people.yaml explains the form.
version: 1
actions:
  animal:
    nothing: [standing, standing in a field, standing indoors, standing beside a person, standing by a fence, walking,
              walking on a road, walking on a lead, walking away, looking at the camera, looking around,
              being ridden, being held, being stroked, a close-up of an animal, a blurry photo of an animal]
    sit: sitting
    lie down: lying down
    sleep: [sleeping, falling asleep]
    run: running
    jump: [leaping in mid-air, leaping over an obstacle]
    swim: swimming in water
    bathe: having a bath
    eat: [eating, eating from a bowl, chewing food]
    drink: drinking water
    yawn: yawning
    scratch: scratching itself
    sit in (box): sitting in a box
    play: [playing, playing with a toy, rolling on its back]
    play with (each other): two animals playing together
    fight with (each other): two animals fighting
    groom itself: licking its fur
    sniff: [sniffing the ground, sniffing at something]
  grazer:
    graze: grazing on grass
    pull (cart): pulling a cart
  playful:
    climb: climbing a tree
    dig: digging a hole
    chase (animal): chasing another animal
    play with (ball): playing with a ball
    play with (person): playing with a person
    ride (skateboard): riding a skateboard
    play (piano): playing a piano
    lick (person): licking a person's face with its tongue
    beg: standing on its hind legs
  dog:
    bark: barking
    chew (bone): chewing a bone
    carry (frisbee): carrying a frisbee in its mouth
    carry (ball): carrying a ball in its mouth
    carry (stick): carrying a stick in its mouth
    catch (frisbee): leaping to catch a frisbee
    pull (sled): pulling a sled
    herd (sheep): herding sheep
  fowl:
    fly: flying
    perch: perching on a branch
    peck: pecking at the ground
    wade: wading in water

  car:
    nothing: &traffic [driving on a road, parked, standing in traffic, a close-up of a vehicle, a blurry photo of a vehicle,
                       a toy vehicle, a vehicle seen from above, a vehicle on a surveillance camera,
                       a parked vehicle that is partly hidden, a low resolution photo of a vehicle in a street]
    race: racing on a track
    drift: drifting with tyre smoke
    crash: crashing
    burn: burning
    drive off road: driving through mud
    tow (trailer): towing a trailer
  truck:
    nothing: *traffic
    dump load: dumping its load
    tow (car): towing a car
    plough (snow): ploughing snow
  machine:
    nothing: *traffic
    dig: digging earth
    plough (field): ploughing a field
    harvest: harvesting a field
    lift (pallet): lifting a pallet
  airplane:
    nothing: [parked at an airport, a close-up of an aircraft]
    fly: flying in the sky
    take off: taking off from a runway
    land: landing on a runway
  boat:
    nothing: [moored in a harbour, lying on land]
    sail: [sailing on the water, speeding across the water]

  # Where nothing that acts is tracked. What a person does may be said of a scene too.
  scene:
    nothing: [a blank screen, a blurry photo, an object on a table]
    show street: [a city street, a road]
    show city: [a city skyline, an aerial view of a city]
    show building: [a building, a house]
    show room: [a living room, an office, a kitchen, a corridor]
    show car park: a car park
    show field: [a field, a lawn]
    show forest: a forest
    show mountains: mountains
    show desert: a desert
    show beach: a beach
    show sea: [waves on the sea, the ocean]
    show river: [a river, a lake]
    show waterfall: a waterfall
    show fountain: a fountain
    show underwater scene: a coral reef under water
    show sky: clouds in the sky
    show sunset: a sunset
    show night sky: [stars in the night sky, the moon]
    show rain: rain falling
    show snow: a snowy landscape
    show storm: [lightning, a tornado]
    show flood: a flood
    show fire: [a fire burning, a candle flame]
    show smoke: thick smoke
    show explosion: an explosion
    show fireworks: fireworks
    show rocket launch: a rocket launching
    show flowers: [flowers, a plant]
    show food: [a plate of food, food cooking in a pan]
    show machine: a machine in a factory
    show construction site: a construction site
    show stadium: a stadium
    show cartoon: [a cartoon, cartoon characters in an animated film]
    show video game: [a screenshot of a video game, gameplay of a shooter game, a world made of blocks in a video game]
    show computer screen: a screenshot of a computer program
    show text: [a slide with text, a logo]
    show map: a map
    show chart: [a chart, a diagram]
    show inside of car: the dashboard of a car
    show space: a planet seen from space
    show test pattern: a television test pattern
