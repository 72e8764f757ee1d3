# Generated from the zod schemas. To update it: npx vitest run test/operator/crds --update
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: experiments.meerkat.bench
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: meerkat.bench
  scope: Cluster
  names:
    kind: Experiment
    plural: experiments
    singular: experiment
    categories:
      - meerkat
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Planned
          type: integer
          jsonPath: .status.planned
        - name: Finished
          type: integer
          jsonPath: .status.finished
        - name: Running
          type: integer
          jsonPath: .status.running
        - name: Waiting for
          type: string
          jsonPath: .status.waitingFor
        - name: USD
          type: number
          jsonPath: .status.spentUsd
        - name: Message
          type: string
          jsonPath: .status.message
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: A suite played by a roster, as many matches.
          required:
            - spec
          properties:
            metadata:
              type: object
              properties:
                name:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
            spec:
              type: object
              required:
                - roster
              x-kubernetes-validations:
                - rule: has(self.suite) != has(self.shippedSuite)
                  message: give either suite or shippedSuite
                  fieldPath: .suite
              properties:
                suite:
                  description: What is measured.
                  type: object
                  required:
                    - name
                    - scenario
                    - seeds
                    - pairing
                  x-kubernetes-validations:
                    - rule: self.pairing != 'no_expert' || !has(self.expert)
                      message: the pairing no_expert has no expert; remove expert, or choose another pairing
                      fieldPath: .expert
                    - rule: self.pairing == 'no_expert' || has(self.expert)
                      message: this pairing seats an expert; add its protocol, or set pairing to no_expert
                      fieldPath: .expert
                    - rule: "!has(self.expert) || !has(self.expert.playingAlone) || !self.expert.playingAlone"
                      fieldPath: .expert.playingAlone
                      message: an expert cannot play alone; set it to false
                    - rule: "!has(self.defuser) || !has(self.defuser.playingAlone) || self.defuser.playingAlone != has(self.expert)"
                      fieldPath: .defuser.playingAlone
                      message: a defuser plays alone exactly when there is no expert
                    - rule: "!has(self.expert) || (has(self.expert.communicationStyle) && self.expert.communicationStyle == 'async') ==
                        (has(self.defuser) && has(self.defuser.communicationStyle) && self.defuser.communicationStyle ==
                        'async')"
                      fieldPath: .expert.communicationStyle
                      message: both roles need one style
                  properties:
                    name:
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                    revision:
                      default: 1
                      type: integer
                      minimum: 1
                    scenario:
                      type: string
                      minLength: 1
                      maxLength: 63
                    turns:
                      description: In place of the scenario's.
                      type: integer
                      minimum: 1
                      maximum: 5000
                    turnDeadlineSeconds:
                      default: 1200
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
                    seeds:
                      minItems: 1
                      maxItems: 1000
                      type: array
                      x-kubernetes-list-type: set
                      items:
                        type: integer
                        minimum: 1
                        maximum: 2147483647
                    modalities:
                      default:
                        - text
                      minItems: 1
                      maxItems: 2
                      type: array
                      items:
                        type: string
                        enum:
                          - text
                          - image
                    pairing:
                      type: string
                      enum:
                        - pairwise
                        - with_self
                        - no_expert
                        - with_best_expert
                        - with_best_defuser
                    defuser:
                      default: {}
                      type: object
                      properties:
                        communicationStyle:
                          default: sync
                          type: string
                          enum:
                            - sync
                            - async
                        playingAlone:
                          description: When given, it must agree with whether the seat has an expert.
                          type: boolean
                        includeManual:
                          default: true
                          type: boolean
                        feedbackAfterAction:
                          default: true
                          type: boolean
                        allowMagic:
                          default: false
                          type: boolean
                        allowLottery:
                          default: false
                          type: boolean
                    expert:
                      type: object
                      properties:
                        communicationStyle:
                          default: sync
                          type: string
                          enum:
                            - sync
                            - async
                        playingAlone:
                          description: When given, it must agree with whether the seat has an expert.
                          type: boolean
                        includeManual:
                          default: true
                          type: boolean
                        feedbackAfterAction:
                          default: true
                          type: boolean
                        allowMagic:
                          default: false
                          type: boolean
                        allowLottery:
                          default: false
                          type: boolean
                shippedSuite:
                  description: One of meerkat's own, in place of suite.
                  type: string
                  enum:
                    - smoke
                    - solo
                    - teams
                roster:
                  minItems: 1
                  maxItems: 200
                  type: array
                  x-kubernetes-list-type: set
                  description: Player names.
                  items:
                    type: string
                    minLength: 1
                    maxLength: 200
                anchors:
                  description: The fixed partner of with_best_defuser or with_best_expert.
                  type: object
                  properties:
                    defuser:
                      type: string
                      minLength: 1
                      maxLength: 200
                    expert:
                      type: string
                      minLength: 1
                      maxLength: 200
                parallelism:
                  default: 2
                  description: The most matches in play at once.
                  type: integer
                  minimum: 1
                  maximum: 256
                paused:
                  default: false
                  description: Start nothing, and hold the matches in play where they are.
                  type: boolean
                spendingCapUsd:
                  description: Over all matches, as meerkat's own drivers report their cost.
                  type: number
                  minimum: 0
                  exclusiveMinimum: true
                replays:
                  default: 2
                  description: How often a void match is played again.
                  type: integer
                  minimum: 0
                  maximum: 10
                outageGraceSeconds:
                  default: 3600
                  description: How long a seat's provider may be down before its match is parked, or an outside seat's clock runs.
                  type: number
                  minimum: 0
                  maximum: 604800
                stopEarly:
                  description: Start no more matches once the order by score margin is settled.
                  type: boolean
                reference:
                  description: The entry whose rating is 0, as the leaderboard names it.
                  type: string
                  minLength: 1
                  maxLength: 500
                confirmEdit:
                  description: Accepts an edit that makes paid results unusable. The status gives the value.
                  type: string
                  maxLength: 63
            status:
              type: object
              required:
                - observedGeneration
                - conditions
              properties:
                phase:
                  type: string
                  enum:
                    - Waiting
                    - Running
                    - Paused
                    - Capped
                    - Invalid
                    - Finished
                message:
                  type: string
                suiteDigest:
                  type: string
                planned:
                  type: integer
                finished:
                  type: integer
                  description: Planned matches that have a result.
                running:
                  type: integer
                parked:
                  description: Matches that wait for a provider, and take no place meanwhile.
                  type: integer
                voided:
                  type: integer
                  description: Attempts that gave no result.
                abandoned:
                  type: integer
                  description: Planned matches whose every attempt was void.
                spentUsd:
                  type: number
                forecastUsd:
                  description: What all its matches are expected to have cost, once done.
                  type: number
                waitingFor:
                  type: array
                  description: Player names with too few services.
                  items:
                    type: string
                servicesNeeded:
                  type: array
                  description: To reach the parallelism.
                  items:
                    type: object
                    required:
                      - player
                      - count
                    properties:
                      player:
                        type: string
                      count:
                        type: integer
                observedGeneration:
                  type: integer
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
