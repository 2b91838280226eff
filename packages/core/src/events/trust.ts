export const trustEvents = {};
