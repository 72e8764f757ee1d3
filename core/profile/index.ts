export type { Capabilities } from './capabilities.ts';
export { driverEnvNames } from './environment.ts';
export { fingerprint, playerRecord } from './fingerprint.ts';
export { parseProfile, profileOfChallenger, readProfile } from './read.ts';
export {
  API_VERSION,
  effectiveCapabilities,
  MODALITIES,
  type Modality,
  type PlayerSpec,
  type Profile,
  type ProfileInput,
  playerSpecSchema,
  profileSchema,
} from './schema.ts';
