# Generated from the zod schemas. To update it: npx vitest run test/operator/crds --update
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: matches.meerkat.bench
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: meerkat.bench
  scope: Cluster
  names:
    kind: Match
    plural: matches
    singular: match
    categories:
      - meerkat
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: ID
          type: string
          jsonPath: .status.id
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Turn
          type: integer
          jsonPath: .status.turn
        - name: Pending
          type: string
          jsonPath: .status.seatsPending
        - name: Leader
          type: string
          jsonPath: .status.leader
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Scenario
          type: string
          jsonPath: .status.scenario
          priority: 1
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: One Freeciv world with six seats, played to its end and ranked.
          required:
            - spec
          properties:
            spec:
              type: object
              x-kubernetes-validations:
                - rule: "[has(self.scenario), has(self.customScenario), has(self.resume)].exists_one(given, given)"
                  message: give exactly one of scenario, customScenario and resume, which takes its source's scenario
                  fieldPath: .scenario
                - rule: "!has(self.seed) || !has(self.resume)"
                  message: a resumed match keeps its source's world; remove seed
                  fieldPath: .seed
                - rule: "has(self.turnDeadlineSeconds) ? has(oldSelf.turnDeadlineSeconds) && self.turnDeadlineSeconds ==
                    oldSelf.turnDeadlineSeconds : !has(oldSelf.turnDeadlineSeconds)"
                  fieldPath: .turnDeadlineSeconds
                  message: it cannot change; delete this Match, or apply another that resumes it
                - rule: "has(self.turnMode) ? has(oldSelf.turnMode) && self.turnMode == oldSelf.turnMode : !has(oldSelf.turnMode)"
                  fieldPath: .turnMode
                  message: it cannot change; delete this Match, or apply another that resumes it
                - rule: "has(self.turns) ? has(oldSelf.turns) && self.turns == oldSelf.turns : !has(oldSelf.turns)"
                  fieldPath: .turns
                  message: it cannot change; delete this Match, or apply another that resumes it
                - rule: "has(self.outageGraceSeconds) ? has(oldSelf.outageGraceSeconds) && self.outageGraceSeconds ==
                    oldSelf.outageGraceSeconds : !has(oldSelf.outageGraceSeconds)"
                  fieldPath: .outageGraceSeconds
                  message: it cannot change; delete this Match, or apply another that resumes it
                - rule: "has(self.seed) ? has(oldSelf.seed) && self.seed == oldSelf.seed : !has(oldSelf.seed)"
                  fieldPath: .seed
                  message: it cannot change; delete this Match, or apply another that resumes it
                - rule: "has(self.resume) ? has(oldSelf.resume) && self.resume == oldSelf.resume : !has(oldSelf.resume)"
                  fieldPath: .resume
                  message: it cannot change; delete this Match, or apply another that resumes it
                - rule: "has(self.experiment) ? has(oldSelf.experiment) && self.experiment == oldSelf.experiment :
                    !has(oldSelf.experiment)"
                  fieldPath: .experiment
                  message: it cannot change; delete this Match, or apply another that resumes it
                - rule: "has(self.trial) ? has(oldSelf.trial) && self.trial == oldSelf.trial : !has(oldSelf.trial)"
                  fieldPath: .trial
                  message: it cannot change; delete this Match, or apply another that resumes it
                - rule: "has(self.scenario) ? has(oldSelf.scenario) && self.scenario == oldSelf.scenario : !has(oldSelf.scenario)"
                  fieldPath: .scenario
                  message: it cannot change; delete this Match, or apply another that resumes it
                - rule: "has(self.customScenario) ? has(oldSelf.customScenario) && self.customScenario == oldSelf.customScenario :
                    !has(oldSelf.customScenario)"
                  fieldPath: .customScenario
                  message: it cannot change; delete this Match, or apply another that resumes it
                - rule: 'has(self.seats) ? has(oldSelf.seats) && size(self.seats) == size(oldSelf.seats) && [0,1,2,3,4,5].all(i, i >=
                    size(self.seats) || (has(self.seats[i].challenger)) == (has(oldSelf.seats[i].challenger)) &&
                    (!(has(self.seats[i].challenger)) || self.seats[i].challenger == oldSelf.seats[i].challenger) &&
                    (has(self.seats[i].driver)) == (has(oldSelf.seats[i].driver)) && (!(has(self.seats[i].driver)) ||
                    self.seats[i].driver == oldSelf.seats[i].driver) && (has(self.seats[i].expertDriver)) ==
                    (has(oldSelf.seats[i].expertDriver)) && (!(has(self.seats[i].expertDriver)) ||
                    self.seats[i].expertDriver == oldSelf.seats[i].expertDriver) && (has(self.seats[i].protocols) &&
                    has(self.seats[i].protocols.defuser) && has(self.seats[i].protocols.defuser.communicationStyle) ?
                    self.seats[i].protocols.defuser.communicationStyle : "sync") == (has(oldSelf.seats[i].protocols) &&
                    has(oldSelf.seats[i].protocols.defuser) &&
                    has(oldSelf.seats[i].protocols.defuser.communicationStyle) ?
                    oldSelf.seats[i].protocols.defuser.communicationStyle : "sync") && (has(self.seats[i].protocols) &&
                    has(self.seats[i].protocols.defuser) && has(self.seats[i].protocols.defuser.playingAlone)) ==
                    (has(oldSelf.seats[i].protocols) && has(oldSelf.seats[i].protocols.defuser) &&
                    has(oldSelf.seats[i].protocols.defuser.playingAlone)) && (!(has(self.seats[i].protocols) &&
                    has(self.seats[i].protocols.defuser) && has(self.seats[i].protocols.defuser.playingAlone)) ||
                    self.seats[i].protocols.defuser.playingAlone == oldSelf.seats[i].protocols.defuser.playingAlone) &&
                    (has(self.seats[i].protocols) && has(self.seats[i].protocols.defuser) &&
                    has(self.seats[i].protocols.defuser.includeManual) ? self.seats[i].protocols.defuser.includeManual :
                    true) == (has(oldSelf.seats[i].protocols) && has(oldSelf.seats[i].protocols.defuser) &&
                    has(oldSelf.seats[i].protocols.defuser.includeManual) ?
                    oldSelf.seats[i].protocols.defuser.includeManual : true) && (has(self.seats[i].protocols) &&
                    has(self.seats[i].protocols.defuser) && has(self.seats[i].protocols.defuser.feedbackAfterAction) ?
                    self.seats[i].protocols.defuser.feedbackAfterAction : true) == (has(oldSelf.seats[i].protocols) &&
                    has(oldSelf.seats[i].protocols.defuser) &&
                    has(oldSelf.seats[i].protocols.defuser.feedbackAfterAction) ?
                    oldSelf.seats[i].protocols.defuser.feedbackAfterAction : true) && (has(self.seats[i].protocols) &&
                    has(self.seats[i].protocols.defuser) && has(self.seats[i].protocols.defuser.allowMagic) ?
                    self.seats[i].protocols.defuser.allowMagic : false) == (has(oldSelf.seats[i].protocols) &&
                    has(oldSelf.seats[i].protocols.defuser) && has(oldSelf.seats[i].protocols.defuser.allowMagic) ?
                    oldSelf.seats[i].protocols.defuser.allowMagic : false) && (has(self.seats[i].protocols) &&
                    has(self.seats[i].protocols.defuser) && has(self.seats[i].protocols.defuser.allowLottery) ?
                    self.seats[i].protocols.defuser.allowLottery : false) == (has(oldSelf.seats[i].protocols) &&
                    has(oldSelf.seats[i].protocols.defuser) && has(oldSelf.seats[i].protocols.defuser.allowLottery) ?
                    oldSelf.seats[i].protocols.defuser.allowLottery : false) && (has(self.seats[i].protocols) &&
                    has(self.seats[i].protocols.expert)) == (has(oldSelf.seats[i].protocols) &&
                    has(oldSelf.seats[i].protocols.expert)) && (has(self.seats[i].protocols) &&
                    has(self.seats[i].protocols.expert) && has(self.seats[i].protocols.expert.communicationStyle) ?
                    self.seats[i].protocols.expert.communicationStyle : "sync") == (has(oldSelf.seats[i].protocols) &&
                    has(oldSelf.seats[i].protocols.expert) && has(oldSelf.seats[i].protocols.expert.communicationStyle)
                    ? oldSelf.seats[i].protocols.expert.communicationStyle : "sync") && (has(self.seats[i].protocols) &&
                    has(self.seats[i].protocols.expert) && has(self.seats[i].protocols.expert.playingAlone)) ==
                    (has(oldSelf.seats[i].protocols) && has(oldSelf.seats[i].protocols.expert) &&
                    has(oldSelf.seats[i].protocols.expert.playingAlone)) && (!(has(self.seats[i].protocols) &&
                    has(self.seats[i].protocols.expert) && has(self.seats[i].protocols.expert.playingAlone)) ||
                    self.seats[i].protocols.expert.playingAlone == oldSelf.seats[i].protocols.expert.playingAlone) &&
                    (has(self.seats[i].protocols) && has(self.seats[i].protocols.expert) &&
                    has(self.seats[i].protocols.expert.includeManual) ? self.seats[i].protocols.expert.includeManual :
                    true) == (has(oldSelf.seats[i].protocols) && has(oldSelf.seats[i].protocols.expert) &&
                    has(oldSelf.seats[i].protocols.expert.includeManual) ?
                    oldSelf.seats[i].protocols.expert.includeManual : true) && (has(self.seats[i].protocols) &&
                    has(self.seats[i].protocols.expert) && has(self.seats[i].protocols.expert.feedbackAfterAction) ?
                    self.seats[i].protocols.expert.feedbackAfterAction : true) == (has(oldSelf.seats[i].protocols) &&
                    has(oldSelf.seats[i].protocols.expert) && has(oldSelf.seats[i].protocols.expert.feedbackAfterAction)
                    ? oldSelf.seats[i].protocols.expert.feedbackAfterAction : true) && (has(self.seats[i].protocols) &&
                    has(self.seats[i].protocols.expert) && has(self.seats[i].protocols.expert.allowMagic) ?
                    self.seats[i].protocols.expert.allowMagic : false) == (has(oldSelf.seats[i].protocols) &&
                    has(oldSelf.seats[i].protocols.expert) && has(oldSelf.seats[i].protocols.expert.allowMagic) ?
                    oldSelf.seats[i].protocols.expert.allowMagic : false) && (has(self.seats[i].protocols) &&
                    has(self.seats[i].protocols.expert) && has(self.seats[i].protocols.expert.allowLottery) ?
                    self.seats[i].protocols.expert.allowLottery : false) == (has(oldSelf.seats[i].protocols) &&
                    has(oldSelf.seats[i].protocols.expert) && has(oldSelf.seats[i].protocols.expert.allowLottery) ?
                    oldSelf.seats[i].protocols.expert.allowLottery : false) && (has(self.seats[i].isolation) ?
                    self.seats[i].isolation : "external") == (has(oldSelf.seats[i].isolation) ?
                    oldSelf.seats[i].isolation : "external") && (has(self.seats[i].players)) ==
                    (has(oldSelf.seats[i].players)) && (!(has(self.seats[i].players)) || self.seats[i].players ==
                    oldSelf.seats[i].players)) : !has(oldSelf.seats)'
                  fieldPath: .seats
                  message: it cannot change; delete this Match, or apply another that resumes it
                - rule: "has(self.tokenSecrets) ? has(oldSelf.tokenSecrets) && self.tokenSecrets == oldSelf.tokenSecrets :
                    !has(oldSelf.tokenSecrets)"
                  fieldPath: .tokenSecrets
                  message: it cannot change; delete this Match, or apply another that resumes it
              properties:
                turnDeadlineSeconds:
                  type: number
                  minimum: 0
                  exclusiveMinimum: true
                  maximum: 604800
                  description: How long a seat may be silent before it is DNF.
                turnMode:
                  type: string
                  enum:
                    - live
                    - sealed
                  description: "live: a move takes effect at once. sealed: all seats' moves take effect when the turn closes."
                turns:
                  type: integer
                  minimum: 1
                  maximum: 5000
                  description: The turn limit; by default the scenario's.
                outageGraceSeconds:
                  type: number
                  minimum: 0
                  description: How long, in all, each seat's reported outages may stop the clock.
                seed:
                  type: integer
                  minimum: 1
                  maximum: 2147483647
                resume:
                  type: object
                  required:
                    - match
                  properties:
                    match:
                      type: string
                      pattern: ^[0-9a-f]{16}$
                    turn:
                      description: By default the latest save.
                      type: integer
                      minimum: 1
                experiment:
                  description: The experiment that this match belongs to.
                  type: string
                  maxLength: 253
                trial:
                  type: object
                  required:
                    - planned
                    - attempt
                    - suite
                  properties:
                    planned:
                      type: string
                      maxLength: 64
                      description: The key of the planned match.
                    attempt:
                      type: integer
                      minimum: 1
                      description: Above 1 for the replay of a void match.
                    suite:
                      type: object
                      required:
                        - name
                        - revision
                        - digest
                      properties:
                        name:
                          type: string
                          maxLength: 63
                        revision:
                          type: integer
                        digest:
                          type: string
                          maxLength: 64
                          description: Of the suite's conditions. Without modalities, of the whole suite.
                        interfaceVersion:
                          type: integer
                        modalities:
                          maxItems: 2
                          type: array
                          items:
                            type: string
                            enum:
                              - text
                              - image
                scenario:
                  description: Such as arena or arena-short. A resume takes its source's.
                  type: string
                  maxLength: 63
                customScenario:
                  description: A whole scenario, in place of naming one.
                  type: object
                  required:
                    - id
                    - name
                    - turns
                    - mapSize
                  properties:
                    id:
                      type: string
                      pattern: ^[a-z0-9][a-z0-9-]{0,62}$
                    name:
                      type: string
                      minLength: 1
                      maxLength: 200
                    ruleset:
                      default: classic
                      type: string
                      enum:
                        - classic
                    turns:
                      type: integer
                      minimum: 1
                      maximum: 5000
                    seats:
                      default: 6
                      type: number
                      enum:
                        - 6
                    mapSize:
                      type: integer
                      minimum: 1
                      maximum: 16
                      description: Thousands of tiles.
                    dimensions:
                      description: An exact size, in place of mapSize.
                      type: object
                      required:
                        - width
                        - height
                      properties:
                        width:
                          type: integer
                          minimum: 16
                          maximum: 128
                        height:
                          type: integer
                          minimum: 16
                          maximum: 128
                    landPct:
                      default: 50
                      type: integer
                      minimum: 15
                      maximum: 85
                    aiLevel:
                      default: hard
                      type: string
                      enum:
                        - novice
                        - easy
                        - normal
                        - hard
                        - cheating
                    chat:
                      default: true
                      type: boolean
                    aiAssist:
                      default: false
                      type: boolean
                seats:
                  description: Up to six; the rest are anchors. A resume without it keeps its source's, played from outside.
                  maxItems: 6
                  type: array
                  items:
                    type: object
                    required:
                      - challenger
                    x-kubernetes-validations:
                      - rule: "!has(self.expertDriver) || (has(self.protocols) && has(self.protocols.expert))"
                        message: "an expertDriver needs a team; add protocols: {expert: {}}"
                        fieldPath: .expertDriver
                      - rule: self.challenger.trim().lowerAscii() != 'ai-anchor' || !(has(self.driver) || has(self.expertDriver))
                        message: the engine plays ai-anchor; remove its drivers, or give it another label
                        fieldPath: .challenger
                    properties:
                      challenger:
                        type: string
                        minLength: 1
                        maxLength: 200
                        description: A label for results. ai-anchor seats the engine's own AI.
                      driver:
                        description: Who plays. Without it, the seat is played from outside.
                        type: object
                        x-kubernetes-validations:
                          - rule: "[has(self.policy), has(self.player), has(self.image)].exists_one(given, given)"
                            message: give exactly one of policy, player and image
                            fieldPath: .policy
                          - rule: has(self.image) || !(has(self.command) || has(self.args) || has(self.credentials))
                            message: command, args and credentials go with image; a Player names its own credentials
                            fieldPath: .image
                        properties:
                          policy:
                            description: A built-in policy.
                            type: string
                            enum:
                              - scripted
                              - planner
                              - random
                              - idle
                          player:
                            description: A Player, with its profile and credentials.
                            type: string
                            maxLength: 253
                            pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                          image:
                            description: Your own agent. It gets MEERKAT_URL and MEERKAT_TOKEN.
                            type: string
                            minLength: 1
                            maxLength: 512
                          command:
                            maxItems: 64
                            type: array
                            items:
                              type: string
                              maxLength: 4096
                          args:
                            maxItems: 64
                            type: array
                            items:
                              type: string
                              maxLength: 4096
                          credentials:
                            description: A Secret whose keys become the image's environment.
                            type: string
                            maxLength: 253
                            pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      expertDriver:
                        description: Who plays a team's expert.
                        type: object
                        x-kubernetes-validations:
                          - rule: "[has(self.policy), has(self.player), has(self.image)].exists_one(given, given)"
                            message: give exactly one of policy, player and image
                            fieldPath: .policy
                          - rule: has(self.image) || !(has(self.command) || has(self.args) || has(self.credentials))
                            message: command, args and credentials go with image; a Player names its own credentials
                            fieldPath: .image
                        properties:
                          policy:
                            description: A built-in policy.
                            type: string
                            enum:
                              - scripted
                              - planner
                              - random
                              - idle
                          player:
                            description: A Player, with its profile and credentials.
                            type: string
                            maxLength: 253
                            pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                          image:
                            description: Your own agent. It gets MEERKAT_URL and MEERKAT_TOKEN.
                            type: string
                            minLength: 1
                            maxLength: 512
                          command:
                            maxItems: 64
                            type: array
                            items:
                              type: string
                              maxLength: 4096
                          args:
                            maxItems: 64
                            type: array
                            items:
                              type: string
                              maxLength: 4096
                          credentials:
                            description: A Secret whose keys become the image's environment.
                            type: string
                            maxLength: 253
                            pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      protocols:
                        type: object
                        x-kubernetes-validations:
                          - rule: "!has(self.expert) || !has(self.expert.playingAlone) || !self.expert.playingAlone"
                            fieldPath: .expert.playingAlone
                            message: an expert cannot play alone; set it to false
                          - rule: "!has(self.defuser) || !has(self.defuser.playingAlone) || self.defuser.playingAlone != has(self.expert)"
                            fieldPath: .defuser.playingAlone
                            message: a defuser plays alone exactly when there is no expert
                          - rule: "!has(self.expert) || (has(self.expert.communicationStyle) && self.expert.communicationStyle == 'async') ==
                              (has(self.defuser) && has(self.defuser.communicationStyle) &&
                              self.defuser.communicationStyle == 'async')"
                            fieldPath: .expert.communicationStyle
                            message: both roles need one style
                        properties:
                          defuser:
                            type: object
                            properties:
                              communicationStyle:
                                type: string
                                enum:
                                  - sync
                                  - async
                              playingAlone:
                                description: When given, it must agree with whether the seat has an expert.
                                type: boolean
                              includeManual:
                                type: boolean
                              feedbackAfterAction:
                                type: boolean
                              allowMagic:
                                type: boolean
                              allowLottery:
                                type: boolean
                          expert:
                            type: object
                            properties:
                              communicationStyle:
                                type: string
                                enum:
                                  - sync
                                  - async
                              playingAlone:
                                description: When given, it must agree with whether the seat has an expert.
                                type: boolean
                              includeManual:
                                type: boolean
                              feedbackAfterAction:
                                type: boolean
                              allowMagic:
                                type: boolean
                              allowLottery:
                                type: boolean
                      isolation:
                        description: For the record of a seat played from outside.
                        type: string
                        enum:
                          - namespace
                          - sandbox
                          - process
                          - external
                      players:
                        description: For the record of a seat played from outside.
                        type: object
                        additionalProperties:
                          type: object
                          required:
                            - name
                            - fingerprint
                            - identity
                            - capabilities
                          properties:
                            name:
                              type: string
                              maxLength: 200
                            model:
                              type: string
                              maxLength: 200
                            fingerprint:
                              type: string
                              maxLength: 128
                            driver:
                              description: Whose code played. meerkat sets it.
                              type: string
                              enum:
                                - built-in
                                - agent
                                - outside
                            image:
                              type: string
                              maxLength: 512
                            identity:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            capabilities:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                tokenSecrets:
                  default: true
                  description: Give each role without a driver a namespace whose Secret holds its token.
                  type: boolean
                render:
                  default: true
                  description: Render the videos when the match ends or is deleted.
                  type: boolean
                paused:
                  default: false
                  description: Stops the deadline clock.
                  type: boolean
                ttlSecondsAfterFinished:
                  description: When to delete this resource. Its data stays.
                  type: integer
                  minimum: 0
            status:
              type: object
              required:
                - id
                - observedGeneration
                - conditions
              properties:
                scenario:
                  type: string
                phase:
                  type: string
                  enum:
                    - Pending
                    - Running
                    - Recovering
                    - Finished
                    - Failed
                turn:
                  type: integer
                turns:
                  type: integer
                done:
                  type: boolean
                error:
                  type: string
                ending:
                  type: string
                  enum:
                    - turn_limit
                    - conquest
                paused:
                  type: boolean
                outage:
                  type: array
                  description: Seats whose reported provider outage is stopping the clock.
                  items:
                    type: integer
                parked:
                  description: Those of them whose outage has outlasted an experiment's grace.
                  type: array
                  items:
                    type: integer
                recoveries:
                  type: integer
                seatsPending:
                  type: array
                  items:
                    type: string
                rank:
                  type: array
                  items:
                    type: object
                    required:
                      - rank
                      - seat
                      - player
                      - challenger
                      - score
                      - cities
                      - units
                      - gold
                      - alive
                      - actions
                      - illegal
                      - stalls
                      - delegatedUnitTurns
                      - unitTurns
                      - magic
                      - lottery
                      - delegatedPct
                      - dnf
                    properties:
                      rank:
                        type: integer
                        description: 0 for a DNF. Seats that tie share a rank.
                      seat:
                        type: integer
                      player:
                        type: string
                      challenger:
                        type: string
                      score:
                        type: integer
                      cities:
                        type: integer
                      units:
                        type: integer
                      gold:
                        type: integer
                      alive:
                        type: boolean
                      elimTurn:
                        type: integer
                      actions:
                        type: integer
                      illegal:
                        type: integer
                      stalls:
                        type: integer
                      delegatedUnitTurns:
                        type: integer
                      unitTurns:
                        type: integer
                      magic:
                        type: integer
                        description: Turns that the engine's AI played on the seat's request.
                      lottery:
                        type: integer
                      delegatedPct:
                        type: integer
                      dnf:
                        type: boolean
                      dnfCause:
                        type: string
                        enum:
                          - deadline
                          - forfeit
                          - outage
                          - withdrawn
                      dnfTurn:
                        type: integer
                      reported:
                        description: The drivers' own word.
                        type: object
                        additionalProperties:
                          type: object
                          required:
                            - calls
                            - inputTokens
                            - cachedInputTokens
                            - outputTokens
                            - latencyMs
                            - failures
                          properties:
                            calls:
                              type: number
                              minimum: 0
                              maximum: 1000000000000000
                              description: Billed calls, answered or not.
                            inputTokens:
                              type: number
                              minimum: 0
                              maximum: 1000000000000000
                            cachedInputTokens:
                              type: number
                              minimum: 0
                              maximum: 1000000000000000
                            cacheWriteTokens:
                              type: number
                              minimum: 0
                              maximum: 1000000000000000
                            outputTokens:
                              type: number
                              minimum: 0
                              maximum: 1000000000000000
                            reasoningTokens:
                              description: Part of outputTokens.
                              type: number
                              minimum: 0
                              maximum: 1000000000000000
                            latencyMs:
                              type: number
                              minimum: 0
                              maximum: 1000000000000000
                              description: Summed over all calls.
                            costUsd:
                              type: number
                              minimum: 0
                              maximum: 1000000000000000
                            estimatedCalls:
                              description: Calls for which the provider stated no usage, and any under way.
                              type: number
                              minimum: 0
                              maximum: 1000000000000000
                            estimatedCostUsd:
                              description: Those calls' part of costUsd.
                              type: number
                              minimum: 0
                              maximum: 1000000000000000
                            lostTurns:
                              description: Turns in which the model made no move because its answers failed.
                              type: number
                              minimum: 0
                              maximum: 1000000000000000
                            failures:
                              type: object
                              additionalProperties:
                                type: number
                                minimum: 0
                                maximum: 1000000000000000
                styles:
                  description: By seat, once the match has finished.
                  type: array
                  items:
                    type: object
                    required:
                      - citiesFounded
                      - technologies
                      - attacks
                      - treatiesBroken
                      - refusals
                    properties:
                      citiesFounded:
                        type: integer
                      technologies:
                        type: integer
                      attacks:
                        type: integer
                      treatiesBroken:
                        type: integer
                      refusals:
                        type: object
                        description: Illegal actions, by code.
                        additionalProperties:
                          type: integer
                resumedFrom:
                  type: string
                resumedTurn:
                  type: integer
                id:
                  type: string
                  description: Names the match's directory and its addresses in the REST API.
                observedGeneration:
                  type: integer
                sameAs:
                  description: The match that this name and spec were played as before. It has the data.
                  type: string
                leader:
                  type: string
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  items:
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                      reason:
                        type: string
                      message:
                        type: string
                      observedGeneration:
                        type: integer
                      lastTransitionTime:
                        type: string
                launch:
                  description: What the match runs with, fixed when it left the queue.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
