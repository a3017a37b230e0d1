; Types add no branch to javascript.scm.
