# The words of VidOR (Shang, Di, Xiao, Cao, Yang, Chua, 2019).
labels: >
  adult aircraft antelope baby baby_seat baby_walker backpack ball/sports_ball bat bear bench
  bicycle bird bottle bread bus/truck cake camel camera car cat cattle/cow cellphone chair chicken
  child crab crocodile cup dish dog duck electric_fan elephant faucet fish frisbee fruits guitar
  hamster/rat handbag horse kangaroo laptop leopard lion microwave motorcycle oven panda penguin
  piano pig rabbit racket refrigerator scooter screen/monitor sheep/goat sink skateboard ski snake
  snowboard sofa squirrel stingray stool stop_sign suitcase surfboard table tiger toilet toy
  traffic_light train turtle vegetables watercraft
predicates: >
  above away behind beneath bite caress carry chase clean close cut drive feed get_off get_on grab
  hit hold hold_hand_of hug in_front_of inside kick kiss knock lean_on lick lift next_to open pat
  play(instrument) point_to press pull push release ride shake_hand_with shout_at smell speak_to
  squeeze throw touch towards use watch wave wave_hand_to
dynamic_endings: [towards, toward, away, chase, get on, get off, grab, release, lift, throw, kick, hit, push, pull]
our_endings: {towards: toward}
