/** What `install` tells a host to wait. It is also the shortest of the hosts' own defaults. */
export const hostTimeoutSeconds = 60;
/** When the hook gives up and blocks the call. With one wait for the log on top, that is still before the host does. */
export const defaultTimeoutSeconds = 45;
/** A wait for a locked log blocks the process, and so the timer too. It gets this share of the time-out. */
export const logShareOfTimeout = 0.1;
