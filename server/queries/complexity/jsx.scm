; JSX adds no branch to javascript.scm.
