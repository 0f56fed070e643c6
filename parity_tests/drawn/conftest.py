from hypothesis import settings

settings.register_profile("long")  # each test says how many examples that means for it
