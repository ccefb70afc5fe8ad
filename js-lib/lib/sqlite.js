// minode has no SQLite.

const { missing, missingClass } = require('internal/shared/unbuilt');

/** SQLite's names for the numbers from `first` on. @param {string} prefix @param {number} first @param {string} names */
const numbered = (prefix, first, names) => names.split(' ').map((name, index) => [prefix + name, first + index]);

const ACTIONS =
  'COPY CREATE_INDEX CREATE_TABLE CREATE_TEMP_INDEX CREATE_TEMP_TABLE CREATE_TEMP_TRIGGER CREATE_TEMP_VIEW CREATE_TRIGGER ' +
  'CREATE_VIEW DELETE DROP_INDEX DROP_TABLE DROP_TEMP_INDEX DROP_TEMP_TABLE DROP_TEMP_TRIGGER DROP_TEMP_VIEW DROP_TRIGGER ' +
  'DROP_VIEW INSERT PRAGMA READ SELECT TRANSACTION UPDATE ATTACH DETACH ALTER_TABLE REINDEX ANALYZE CREATE_VTABLE ' +
  'DROP_VTABLE FUNCTION SAVEPOINT RECURSIVE';

module.exports = {
  DatabaseSync: missingClass('sqlite.DatabaseSync', 'open close prepare exec function aggregate createSession applyChangeset'),
  StatementSync: missingClass('sqlite.StatementSync', 'iterate all get run columns'),
  Session: missingClass('sqlite.Session', 'changeset patchset close'),
  constants: Object.fromEntries([
    ...numbered('SQLITE_CHANGESET_', 0, 'OMIT REPLACE ABORT'),
    ...numbered('SQLITE_CHANGESET_', 1, 'DATA NOTFOUND CONFLICT CONSTRAINT FOREIGN_KEY'),
    ...numbered('SQLITE_', 0, 'OK DENY IGNORE'),
    ...numbered('SQLITE_', 0, ACTIONS),
  ]),
  backup: missing('sqlite.backup', 2),
};
