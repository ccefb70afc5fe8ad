exports.isMainThread = internalBinding('worker').isMainThread;
exports.threadId = 0;
