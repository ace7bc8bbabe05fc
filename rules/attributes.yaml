# How things look. Each attribute takes one of its values, if the picture is clear about it.
# There is none for sex, age, ethnicity or identity, and i2v ships none.
version: 1
attributes:
  person:
    top:
      looks: wearing a $value top
      values: &colours [black, white, grey, red, orange, yellow, green, blue, purple, pink, brown]
    bottom:
      looks: wearing $value trousers
      values: *colours
      rather than: [a portrait of a person, the upper body of a person, wearing shorts, wearing a dress]
    headwear:
      looks: wearing a $value
      values: [hat, cap, helmet, hood]
      rather than: [a person, a person with short hair, a person with long hair, a bald person]
    wears:
      looks: wearing $value
      values: [glasses, sunglasses, a face mask, a high-visibility vest, an apron, a suit and tie, a uniform, headphones]
      rather than: [a person, wearing casual clothes, wearing a jacket, wearing a t-shirt, wearing sportswear]
    carries:
      looks: carrying $value
      values: [a backpack, a handbag, a shopping bag, a suitcase, an umbrella]
      rather than: [a person, walking with empty hands, standing, sitting]
  vehicle:
    colour:
      looks: a $value $label
      values: [black, white, silver, red, orange, yellow, green, blue, brown]
