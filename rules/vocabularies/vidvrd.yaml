# The words of ImageNet-VidVRD (Shang, Ren, Guo, Zhang, Chua, 2017).
labels: >
  airplane antelope ball bear bicycle bird bus car cattle dog domestic_cat elephant fox frisbee
  giant_panda hamster horse lion lizard monkey motorcycle person rabbit red_panda sheep skateboard
  snake sofa squirrel tiger train turtle watercraft whale zebra
predicates: >
  above away behind beneath bite chase creep_above creep_away creep_behind creep_beneath
  creep_front creep_left creep_next_to creep_past creep_right creep_toward drive fall_off faster
  feed fight fly_above fly_away fly_behind fly_front fly_left fly_next_to fly_past fly_right
  fly_toward fly_with follow front hold jump_above jump_away jump_behind jump_beneath jump_front
  jump_left jump_next_to jump_past jump_right jump_toward jump_with kick larger left lie_above
  lie_behind lie_beneath lie_front lie_inside lie_left lie_next_to lie_right lie_with move_above
  move_away move_behind move_beneath move_front move_left move_next_to move_past move_right
  move_toward move_with next_to past play pull ride right run_above run_away run_behind
  run_beneath run_front run_left run_next_to run_past run_right run_toward run_with sit_above
  sit_behind sit_beneath sit_front sit_inside sit_left sit_next_to sit_right stand_above
  stand_behind stand_beneath stand_front stand_inside stand_left stand_next_to stand_right
  stand_with stop_above stop_behind stop_beneath stop_front stop_left stop_next_to stop_right
  stop_with swim_behind swim_beneath swim_front swim_left swim_next_to swim_right swim_with taller
  touch toward walk_above walk_away walk_behind walk_beneath walk_front walk_left walk_next_to
  walk_past walk_right walk_toward walk_with watch
dynamic_endings: [toward, away, past]
our_endings: {left: left of, right: right of, front: in front of}
only_of:
  move: [airplane, ball, bicycle, bus, car, frisbee, motorcycle, skateboard, train, watercraft]
  next: [ball, frisbee, sofa]  # Whatever has a gait is `stand_next_to` or the like.
