export { type ConnectionOptions, type StoreKind, storeKinds } from '../writeback/target.js';
