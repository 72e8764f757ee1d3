apiVersion: meerkat.bench/v1alpha1
kind: Player
metadata:
  name: sol
spec:
  identity:
    displayName: Sol
    organisation: Example
    modelPage: https://example.com
    openSource: false
  model:
    provider: openai-compatible
    name: sol-1
    baseUrl: http://127.0.0.1:8000/v1
    apiKeyEnv: SOL_KEY
    prices:
      input: 3
      output: 15
      cachedInput: 0.3
  credentials: sol-key
  modalities:
    - text
    - image
  capabilities:
    playerName: sol
    thinking: inner-monologue
    structuredOutput: tool
    includeSchema: true
    imageSize:
      width: 768
      height: 576
    tokensPerImage: 600
    observationRetention: 3
    locations: absolute
    generateFeedback: true
    stepsPerTurn: 8
    modelSettings:
      temperature: 0.7
      timeout: 600
      promptCaching: true
    usageLimits:
      totalTokens: 5000000
status:
  fingerprint: b12855844fc0cb6e37780d4b33da134838c2a186134e0f8b2d6a6f45cad5e640
  services: 0
  servicesNeeded: 0
  observedGeneration: 1
  conditions:
    - type: Ready
      status: "True"
      reason: Idle
      message: the profile is valid, and no Experiment needs a service
      observedGeneration: 1
      lastTransitionTime: 2027-01-04T19:50:07.771Z
---
apiVersion: meerkat.bench/v1alpha1
kind: Experiment
metadata:
  name: halfway
spec:
  suite:
    name: halfway
    revision: 1
    scenario: arena-short
    turns: 3
    turnDeadlineSeconds: 1200
    seeds:
      - 60
      - 94
    modalities:
      - text
    pairing: no_expert
    defuser:
      communicationStyle: sync
      includeManual: true
      feedbackAfterAction: true
      allowMagic: false
      allowLottery: false
  roster:
    - builder
    - sleeper
  parallelism: 1
  paused: true
  replays: 2
  outageGraceSeconds: 3600
status:
  phase: Paused
  message: 2 of 12 matches finished; set paused to false to go on
  suiteDigest: cd966ba493cd44e2827a1526da984bc06fe55d2833d06c8c6b0b2adbbb057353
  planned: 12
  finished: 2
  running: 1
  voided: 0
  abandoned: 0
  spentUsd: 0
  waitingFor: []
  servicesNeeded:
    - player: sleeper
      count: 1
    - player: builder
      count: 1
  observedGeneration: 1
  conditions: []
---
apiVersion: meerkat.bench/v1alpha1
kind: Match
metadata:
  name: stored
  uid: 5d0f0c52-7a0e-4c57-9d38-0b5f6f1f2a11
  finalizers:
    - meerkat.bench/render
spec:
  scenario: arena-short
  seats:
    - challenger: a
      driver:
        policy: scripted
      protocols:
        defuser:
          communicationStyle: sync
          includeManual: true
          feedbackAfterAction: true
          allowMagic: false
          allowLottery: false
      isolation: external
    - challenger: b
      protocols:
        defuser:
          communicationStyle: sync
          includeManual: true
          feedbackAfterAction: true
          allowMagic: false
          allowLottery: false
      isolation: external
  seed: 9
  turns: 3
  outageGraceSeconds: 3600
  tokenSecrets: true
  render: true
  paused: false
status:
  id: ad4d5ebf2555063a
  scenario: arena-short
  phase: Running
  turn: 2
  turns: 3
  done: false
  paused: false
  outage: []
  recoveries: 0
  seatsPending:
    - Agent1
  rank:
    - rank: 1
      seat: 0
      player: Agent0
      challenger: a
      score: 0
      cities: 1
      units: 4
      gold: 50
      alive: true
      actions: 1
      illegal: 0
      stalls: 0
      delegatedUnitTurns: 0
      unitTurns: 5
      magic: 0
      lottery: 0
      delegatedPct: 0
      dnf: false
    - rank: 1
      seat: 1
      player: Agent1
      challenger: b
      score: 0
      cities: 0
      units: 5
      gold: 50
      alive: true
      actions: 0
      illegal: 0
      stalls: 0
      delegatedUnitTurns: 0
      unitTurns: 5
      magic: 0
      lottery: 0
      delegatedPct: 0
      dnf: false
    - rank: 1
      seat: 2
      player: Agent2
      challenger: ai-anchor
      score: 0
      cities: 0
      units: 5
      gold: 50
      alive: true
      actions: 0
      illegal: 0
      stalls: 0
      delegatedUnitTurns: 5
      unitTurns: 5
      magic: 0
      lottery: 0
      delegatedPct: 100
      dnf: false
    - rank: 1
      seat: 3
      player: Agent3
      challenger: ai-anchor
      score: 0
      cities: 0
      units: 5
      gold: 50
      alive: true
      actions: 0
      illegal: 0
      stalls: 0
      delegatedUnitTurns: 5
      unitTurns: 5
      magic: 0
      lottery: 0
      delegatedPct: 100
      dnf: false
    - rank: 1
      seat: 4
      player: Agent4
      challenger: ai-anchor
      score: 0
      cities: 0
      units: 5
      gold: 50
      alive: true
      actions: 0
      illegal: 0
      stalls: 0
      delegatedUnitTurns: 5
      unitTurns: 5
      magic: 0
      lottery: 0
      delegatedPct: 100
      dnf: false
    - rank: 1
      seat: 5
      player: Agent5
      challenger: ai-anchor
      score: 0
      cities: 0
      units: 5
      gold: 50
      alive: true
      actions: 0
      illegal: 0
      stalls: 0
      delegatedUnitTurns: 5
      unitTurns: 5
      magic: 0
      lottery: 0
      delegatedPct: 100
      dnf: false
  leader: 6 tied
  launch:
    image: meerkat:0.1.0
    order:
      scenario:
        id: arena-short
        name: Short arena — six civs, a small world
        ruleset: classic
        turns: 30
        seats: 6
        mapSize: 1
        dimensions:
          width: 32
          height: 24
        landPct: 55
        aiLevel: hard
        chat: true
        aiAssist: false
      seed: 9
      turns: 3
      turnDeadlineSeconds: 1200
      outageGraceSeconds: 3600
      seats:
        - challenger: a
          protocols:
            defuser:
              communicationStyle: sync
              includeManual: true
              feedbackAfterAction: true
              allowMagic: false
              allowLottery: false
          isolation: namespace
        - challenger: b
          protocols:
            defuser:
              communicationStyle: sync
              includeManual: true
              feedbackAfterAction: true
              allowMagic: false
              allowLottery: false
          isolation: external
    tenants:
      - seat: 0
        role: defuser
        namespace: meerkat-ad4d5ebf2555063a-0-defuser
        policy: scripted
      - seat: 1
        role: defuser
        namespace: meerkat-ad4d5ebf2555063a-1-defuser
  observedGeneration: 1
  conditions:
    - type: Ready
      status: "True"
      reason: Running
      message: the match is being played
      observedGeneration: 1
      lastTransitionTime: 2027-01-04T19:50:07.774Z
