function() {
  versions <- original_versions()
  loadNamespace("clustrd") # fails here, and not in the first case, if one of its imports is missing
  versions
}
