from pyclustrd.parity.register.page import differences_page

print(differences_page(), end="")
