export const isLocalName = (compute?: string): compute is 'local' | undefined =>
  compute === undefined || compute === 'local';
