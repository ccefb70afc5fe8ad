// minode has no domains, so none is ever active.

const { missing, missingClass } = require('internal/shared/unbuilt');

const create = missing('domain.create');

module.exports = {
  _stack: [],
  Domain: missingClass('domain.Domain', 'enter exit add remove run intercept bind', require('events')),
  createDomain: create,
  create,
  active: null,
};
