# The profile under which `pyclustrd migrate` runs a script. The script itself runs at top level, as it always
# does. Each call that it makes of a ported function is saved, with what it returned, in the folder that
# PYCLUSTRD_CAPTURE names.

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

  for (tools in c("originals.R", "outline.R", "watching.R")) sys.source(file.path(settings$tools, tools), environment())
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

  # Puts another function in the place of a package's, in its namespace and in the copy that is attached.
  replace_function <- function(package, name, replacement) {
    attached <- intersect(paste0("package:", package), search())
    for (home in c(asNamespace(package), lapply(attached, as.environment))) {
      unlockBinding(name, home)
      assign(name, replacement, home)
      lockBinding(name, home)
    }
  }
  prefix <- function(name, first) {
    patched <- baseenv()[[name]]
    body(patched) <- call("{", first, body(patched))
    replace_function("base", name, patched)
  }

  seeding <- list(count = 0)
  prefix("set.seed", as.call(list(function(seed) seeding <<- list(count = seeding$count + 1, seed = seed), quote(seed))))
  stream <- function() list(state = globalenv()$.Random.seed, kinds = RNGkind(), seeding = seeding)
  words_of <- function(state) ifelse(is.na(state), 2^31, state %% 2^32)[-1]

  note_source <- function(file) {
    if (is.character(file) && isTRUE(file.exists(file))) {
      tryCatch(outlines[[normalizePath(file)]] <<- outline_of(file), error = function(error) NULL)
    }
  }
  prefix("source", bquote(if (!missing(file)) .(note_source)(file)))

  # A ported function that is handed to another goes by its name.
  by_name <- function(given) {
    for (home in lapply(intersect(c("stats", unlist(settings$packages)), loadedNamespaces()), asNamespace)) {
      for (name in unlist(settings$functions)) if (identical(home[[name]], given)) return(list("function" = name))
    }
    given
  }

  # Python is given no attributes but those of tables, so a dist goes as a list. The numbers that a subset's rows
  # keep go as text, since R's results are named by them.
  as_fields <- function(value) {
    if (is.data.frame(value) && .row_names_info(value) > 0) attr(value, "row.names") <- as.character(attr(value, "row.names"))
    if (is.function(value)) return(by_name(value))
    if (inherits(value, c("partition", "twins"))) return(lapply(unclass(value), as_fields))
    if (inherits(value, "dist")) c(list(values = as.vector(unclass(value))), attributes(value)) else value
  }

  # A package's call is the user's only if it was handed the function, as lapply is. `calls` begin with that call.
  is_users <- function(name, calls, home) {
    if (!isNamespace(home)) return(TRUE)
    if (is.language(calls[[1]][[1]]) && name %in% all.names(calls[[1]][[1]])) return(FALSE)
    isBaseNamespace(home) || name %in% all.names(place_of(outline, calls, statement)$call)
  }

  # `call` says which call it is, and `report` is that of watching.R. `definition` has the arguments in full.
  save_call <- function(call, report, definition) {
    defaults <- formals(definition)
    named <- function(arguments) {
      matched <- function() as.list(match.call(definition, as.call(c(quote(definition), arguments))))[-1]
      tryCatch(matched(), error = function(error) arguments) # then the call itself has failed in the same way
    }
    arguments <- named(report$arguments)
    is_default <- function(name) identical(arguments[[name]], defaults[[name]])
    file <- basename(tempfile("call", folder))
    if (!is.null(report$result)) saveRDS(report$result[[1]], file.path(folder, paste0(file, ".result")), compress = FALSE)
    saveRDS(compress = FALSE, file = file.path(folder, file), c(call, list(
      arguments = lapply(arguments, as_fields),
      first = names(defaults)[1],
      data_attributes = as.list(names(attributes(arguments[[names(defaults)[1]]]))),
      at_default = as.list(Filter(is_default, setdiff(names(arguments), ""))),
      unused = as.list(unname(report$unused)),
      unknown = as.list(unname(report$unknown)),
      interleaved = as.list(report$interleaved),
      method = report$method,
      has_seed = "seed" %in% names(defaults),
      last_seed = report$start$seeding$seed,
      kinds = as.list(report$start$kinds),
      state = words_of(report$start$state),
      state_after = words_of(report$end$state),
      error = report$error,
      warnings = as.list(report$warnings)
    )))
    note("calls", file) # appended, so that the forks of mclapply keep their order too
  }

  counts <- list()
  begin <- function(name, definition, frame, caller) {
    frames <- as.list(sys.frames())
    calls <- rev(as.list(sys.calls())[seq_len(Position(function(each) identical(each, frame), frames))])
    if (!is_users(name, calls, topenv(caller))) return(NULL)

    lines <- place_of(outline, calls, statement)$lines
    place <- paste(name, lines[1])
    counts[[place]] <<- sum(counts[[place]], 1)
    if (counts[[place]] > settings$most) {
      note("beyond", place)
      return(NULL)
    }

    # R seeds itself at its first draw, which would be too late to see the state. That is undone if none comes.
    unseeded <- !exists(".Random.seed", globalenv(), inherits = FALSE)
    if (unseeded) set.seed(NULL)
    state <- globalenv()$.Random.seed
    data_code <- as.character(Filter(is.name, list(eval(call("substitute", as.name(names(formals(definition))[1])), frame))))
    function(report) {
      if (unseeded && identical(report$end$state, state)) rm(".Random.seed", envir = globalenv())
      save_call(list(name = name, lines = lines, data_name = c(data_code, "")[1]), report, definition)
    }
  }

  watch <- function(package, ...) {
    home <- asNamespace(package)
    lapply(intersect(unlist(settings$functions), getNamespaceExports(home)), function(name) {
      default <- get0(paste0(name, ".default"), home, inherits = FALSE)
      definition <- if (is.null(default)) home[[name]] else default
      begin_call <- function(frame, caller) begin(name, definition, frame, caller)
      replace_function(package, name, watched(name, home[[name]], default, stream, begin_call))
    })
  }
  for (package in c("base", "stats", unlist(settings$packages))) {
    if (isNamespaceLoaded(package)) watch(package) else setHook(packageEvent(package, "onLoad"), watch)
  }
})
