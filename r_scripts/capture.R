# The profile under which `pyclustrd migrate` runs a script. The script itself runs at top level, as it always
# does, and each call that it makes of a ported function is saved in the folder that PYCLUSTRD_CAPTURE names.

# The script may give any name a new meaning, so these functions look past the global environment.
local(envir = new.env(parent = asNamespace("stats")), {
  folder <- Sys.getenv("PYCLUSTRD_CAPTURE")
  settings <- readRDS(file.path(folder, "settings.rds"))
  note <- function(file, ...) cat(..., "\n", file = file.path(folder, file), sep = "", append = TRUE)

  # An R that the script starts is left alone, and the user's own profile still runs.
  Sys.unsetenv(c("PYCLUSTRD_CAPTURE", "R_PROFILE_USER"))
  if (nzchar(settings$profile)) Sys.setenv(R_PROFILE_USER = settings$profile)
  profiles <- if (nzchar(settings$profile)) settings$profile else c(".Rprofile", "~/.Rprofile")
  for (profile in utils::head(profiles[file.exists(profiles)], 1)) source(profile)

  for (tools in c("originals.R", "outline.R")) sys.source(file.path(settings$tools, tools), environment())
  .libPaths(c(served_library(), .libPaths()))
  options(device = function(...) grDevices::pdf(NULL))

  outline <- outline_of(settings$script)
  statement <- 1
  enter <- function() if (statement <= nrow(outline$statements)) note("lines", outline$statements$line1[statement])
  enter()
  addTaskCallback(function(...) {
    statement <<- statement + 1
    enter()
    TRUE
  })

  outlines <- list(outline)
  note_functions <- function(...) saveRDS(functions_called(outlines), file.path(folder, "functions.rds"))
  note_functions()
  reg.finalizer(environment(), note_functions, onexit = TRUE) # by then their packages are attached

  # Makes `first` the first step of a function, in its namespace and in the copy that is attached.
  prefix <- function(package, name, first) {
    patched <- get(name, asNamespace(package))
    body(patched) <- call("{", first, body(patched))
    attached <- intersect(paste0("package:", package), search())
    for (home in c(asNamespace(package), lapply(attached, as.environment))) {
      unlockBinding(name, home)
      assign(name, patched, home)
      lockBinding(name, home)
    }
  }

  last_seed <- NULL
  prefix("base", "set.seed", as.call(list(function(seed) last_seed <<- seed, quote(seed))))
  note_source <- function(file) {
    if (is.character(file) && isTRUE(file.exists(file))) {
      tryCatch(outlines[[normalizePath(file)]] <<- outline_of(file), error = function(error) NULL)
    }
  }
  prefix("base", "source", bquote(if (!missing(file)) .(note_source)(file)))

  # The arguments that the call gave, evaluated and named as R has matched them.
  arguments_of <- function(original, frame, default) {
    declared <- setdiff(names(formals(original)), "...")
    given <- mget(Filter(function(name) !eval(call("missing", as.name(name)), frame), declared), frame)
    if (is.null(default) || inherits(given[[1]], "formula")) return(given)
    dots <- if ("..." %in% names(formals(original))) eval(quote(list(...)), frame)
    as.list(match.call(default, as.call(c(quote(default), given, dots))))[-1]
  }

  # Python is given no attributes but those of tables, so a dist goes as a list.
  as_fields <- function(value) {
    if (inherits(value, "dist")) c(list(values = as.vector(value)), attributes(value)) else value
  }

  # A package's call is the user's only if it was handed the function, as lapply is. `calls` begin with that call.
  is_users <- function(name, calls, home) {
    if (!isNamespace(home)) return(TRUE)
    if (is.language(calls[[1]][[1]]) && name %in% all.names(calls[[1]][[1]])) return(FALSE)
    isBaseNamespace(home) || name %in% all.names(place_of(outline, calls, statement)$call)
  }

  running <- NULL # the frame of the last call that was the user's
  counts <- list()
  capture <- function(name, original, default, frame, caller) {
    frames <- as.list(sys.frames())
    if (any(vapply(frames, identical, NA, running))) return()
    calls <- rev(as.list(sys.calls())[seq_len(Position(function(each) identical(each, frame), frames))])
    if (!is_users(name, calls, topenv(caller))) return()

    # These may hold calls of their own, which come first.
    arguments <- arguments_of(original, frame, default)
    running <<- frame
    lines <- place_of(outline, calls, statement)$lines
    place <- paste(name, lines[1])
    counts[[place]] <<- sum(counts[[place]], 1)
    if (counts[[place]] > settings$most) return(note("beyond", place))

    if (!exists(".Random.seed", globalenv())) set.seed(NULL)
    data_name <- if (length(arguments)) eval(call("substitute", as.name(names(formals(original))[1])), frame)
    defaults <- formals(if (is.null(default)) original else default)
    is_default <- function(name) identical(arguments[[name]], defaults[[name]])
    draft <- tempfile("draft", folder)
    saveRDS(compress = FALSE, file = draft, list(
      name = name,
      lines = lines,
      arguments = lapply(arguments, as_fields),
      first = names(defaults)[1],
      at_default = as.list(Filter(is_default, setdiff(names(arguments), ""))),
      data_name = if (is.name(data_name)) as.character(data_name),
      has_seed = "seed" %in% names(defaults),
      last_seed = last_seed,
      kinds = as.list(RNGkind()),
      state = ifelse(is.na(globalenv()$.Random.seed), 2^31, globalenv()$.Random.seed %% 2^32)[-1]
    ))
    kept <- sub("draft", "call", basename(draft))
    file.rename(draft, file.path(folder, kept))
    note("calls", kept) # appended, so that the forks of mclapply keep their order too
  }

  watch <- function(package, ...) {
    home <- asNamespace(package)
    for (name in intersect(unlist(settings$functions), getNamespaceExports(home))) {
      default <- get0(paste0(name, ".default"), home, inherits = FALSE)
      prefix(package, name, as.call(list(capture, name, home[[name]], default, quote(environment()), quote(parent.frame()))))
    }
  }
  for (package in c("base", "stats", unlist(settings$packages))) {
    if (isNamespaceLoaded(package)) watch(package) else setHook(packageEvent(package, "onLoad"), watch)
  }
})
