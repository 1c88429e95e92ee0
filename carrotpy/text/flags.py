"""What is known of a token, one bit each. Plain integers, because kernels compile them in."""

# From the characters around it:
BREAK = 1 << 0  # no phrase runs from the previous token into this one
FIRST = 1 << 1  # it opens a sentence, so its capital says nothing
JOINED = 1 << 2  # a hyphen ties it to the previous token
TITLE = 1 << 3
CAPITAL = 1 << 4
UPPER = 1 << 5  # two or more letters, all capitals
SYMBOL = 1 << 6  # a number or a lone letter that names nothing
ADDRESS = 1 << 7  # a web or e-mail address
DOTTED = 1 << 16  # a full stop follows it
COPYRIGHT = 1 << 17  # it follows the sign ©
DASHED = 1 << 18  # it follows a dash or a bar, and a space
SHOUTED = 1 << 19  # it is in capitals, and so is a word beside it

# From the word lists and the input as a whole:
STOP = 1 << 8
BOILERPLATE = 1 << 9
QUERY = 1 << 10
FREQUENT = 1 << 11
CONNECTOR = 1 << 12  # a stop word that can join two nouns into one phrase
TRAILER = 1 << 13  # at the end of a title, after a dash or bar: most likely the site's name
DATE = 1 << 14  # a year, or any part of a date
QUALIFIER = 1 << 15  # it tells one kind of the previous word from another: Windows 10, vitamin C, top-up

# Of a stop word, what it says of its neighbours:
BEFORE_NOUN = 1 << 20  # a noun phrase follows: the, of
BEFORE_VERB = 1 << 21  # to, can, they
DETERMINER = 1 << 22  # it may open the object of a verb: the, my, them
PHRASAL = 1 << 23  # it may be the second half of one word: top-up, check-in
ACRONYM = 1 << 27  # in capitals it is a name: WHO, IT
UNWANTED = 1 << 28  # the user gave it, so it never counts

# Of any other, the parts of speech that it may have beside its usual one:
MAY_BE_NOUN = 1 << 24
MAY_BE_ADJECTIVE = 1 << 25
MAY_BE_VERB = 1 << 26

SILENT = SYMBOL | ADDRESS | STOP | BOILERPLATE | QUERY | FREQUENT | DATE
"""A token with any of these says nothing about a topic, though it may stand in a phrase."""

# Parts of speech, one to a term:
UNKNOWN, NOUN, NAME, ADJECTIVE, VERB, PARTICLE, PARTICIPLE = range(7)
