# Six built-in policies play thirty turns, each in a namespace of its own. It calls no model.
apiVersion: meerkat.bench/v1alpha1
kind: Match
metadata:
  name: demo
spec:
  scenario: arena-short
  seats:
    - { challenger: scripted-1, driver: { policy: scripted } }
    - { challenger: scripted-2, driver: { policy: scripted } }
    - { challenger: scripted-3, driver: { policy: scripted } }
    - { challenger: scripted-4, driver: { policy: scripted } }
    - { challenger: random, driver: { policy: random } }
    - { challenger: idle, driver: { policy: idle } }
