# How the page's Why panel says a fact or a measure. $s is the subject, $o the object, $z the zone.
# A fact that is not listed is said by its own name.
facts:
  moving: $s is moving
  approaching: they get closer
  receding: they move apart
  same direction: they go the same way
  overlapping: their boxes overlap
  larger: $s is larger than $o
  taller: $s is taller than $o
  faster: $s is faster than $o
  in zone: $s is in $z
  entering zone: $s steps into $z
  leaving zone: $s steps out of $z
  crossing zone: $s goes across $z
  clear: $s is clearly seen
  comparable: their sizes fit their being near each other
  could be company: they could be together, by their sizes
  same kind: they are of one kind
  in a party: $s is ridden, or is a passenger
  in a crowd: $s is in a crowd
  under way: $s is going somewhere
  going somewhere: $s is going somewhere
  keeping still: $s keeps still
  steady: $s keeps its course
  steady shot: the camera is steady
  upright: $s is upright
  in full view: $s is in full view
  mounted: $s rides something
  on foot: $s is on foot
  coming up: $s comes up to $o
  abreast: $s is level with $o
  going on: $s goes on beyond $o
  heading for: $s heads for $o
  heading off: $s heads away from $o
  arriving: $s comes within a few steps of $o
  departing: $s starts within a few steps of $o
  singled out: they are in range, and in no crowd
  close by: $s is close to $o
  side by side: they are side by side
  within a group: they are a step or two apart
  within talking distance: they are near enough to talk
  both going: they go along together
  in line: one is behind the other
  together: they are together
  well apart: they are well apart
  came from afar: they were apart before
  brings: $s brings $o
  appear: $s comes into view
  disappear: $s goes out of view
  astride: $s is astride $o
  in hand: $o is by the hands of $s
  embraced: they stand in each other's arms
  clasped: they stand at arm's length, and touch
  thrown off: $o is thrown back by $s
  in contact: the picture shows them dealing with each other
  in passing: they only pass each other
  round a hug: they hug at about this time
  round a handshake: they shake hands at about this time
  round a push: one pushes the other at about this time
measures:
  distance: [the distance between them, body sizes]
  gap: [the gap between their boxes, body sizes]
  metres: [the distance between them, metres]
  km/h: [the speed of $s, km/h]
  speed: &speed [the speed of $s, body sizes a second]
  sure speed: *speed
  pace: *speed
  relative speed: [their speed against each other, body sizes a second]
  closing speed: [the speed at which they get closer, body sizes a second]
  parting speed: [the speed at which they drift apart, body sizes a second]
  joint speed: [their speed as a pair, body sizes a second]
  speed ratio: [the speed of $s, times that of $o]
  size ratio: [the size of $s, times that of $o]
  overlap: [the part of $s that $o covers, ""]
  alignment: [the likeness of their courses, ""]
  heading: [the aim of $s at $o, ""]
  aspect: [the height of $s, times its width]
  pixels: [the size of $s, pixels]
  company: [the number of others round $s, ""]
